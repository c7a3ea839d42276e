#include <fmt/format.h>

#include <cmath>

#include "analysis/comparison/caveats.hpp"
#include "analysis/comparison/pairing.hpp"
#include "analysis/report/findings.hpp"
#include "analysis/report/reports.hpp"
#include "analysis/report/tables.hpp"
#include "analysis/report/units.hpp"

namespace benchwarmer::report {
namespace {

Paragraph describeSides(const Comparison& comparison, const Options& options) {
  const Run& head = *comparison.head;
  Text text;
  if (!head.commit.empty() && !comparison.base->commit.empty()) {
    text = {code(shortSha(head.commit)), head.dirty ? " with uncommitted changes" : "",
            " against " + options.baseLabel + " ", code(shortSha(comparison.base->commit)), " · "};
  }
  text.emplace_back(fmt::format("{} of {} rebuilt",
                                formatCount(comparison.headTotals.rebuiltModules),
                                counted(comparison.headTotals.modules, "module")));
  appendLinks(text, options.links);
  return {text};
}

Text describeTimeChange(double change, std::optional<double> base, std::optional<double> head,
                        const std::string& through = "") {
  constexpr double kLeastSeconds = 0.25;
  constexpr double kLeastShare = 0.002;
  constexpr double kUsualNoise = 0.35;
  const double before = base.value_or(0);
  if (std::abs(change) < std::max(kLeastSeconds, before * kLeastShare)) {
    const bool near = std::abs(head.value_or(0) - before) <= before * kUsualNoise + kLeastSeconds;
    return {near ? "within noise" : "not confirmed"};
  }
  Text text{(change > 0 ? "+" : "") + formatSeconds(change)};
  if (!through.empty()) text.insert(text.end(), {", through ", code(through)});
  return text;
}

Text describeHeartbeatChange(const Comparison& comparison) {
  const double base = comparison.baseTotals.heartbeats.value_or(0);
  std::string change = formatChange(comparison.headTotals.heartbeats.value_or(0) / base - 1);
  double newCode = 0;
  for (const CodeChange& added : comparison.added) newCode += added.cost;
  if (newCode > 0) change += " (new code " + formatChange(newCode / base) + ")";
  return {change};
}

Table comparedTotals(const Comparison& comparison, const Options& options) {
  const Totals& base = comparison.baseTotals;
  const Totals& head = comparison.headTotals;
  Table table{{{""}, {"Base", true}, {options.headLabel, true}, {"Change", true}}};
  if (comparison.verdict == Verdict::incomplete) return table;
  const auto add = [&](const char* title, Metric metric, std::optional<double> Totals::*total,
                       Text change) {
    if (!(base.*total) || !(head.*total)) return;
    table.rows.push_back({{title},
                          {formatMetric(metric, base.*total)},
                          {formatMetric(metric, head.*total)},
                          std::move(change)});
  };
  add("Heartbeats", Metric::heartbeats, &Totals::heartbeats, describeHeartbeatChange(comparison));
  add("Build time (sum of modules)", Metric::wallSeconds, &Totals::wallSeconds,
      describeTimeChange(comparison.buildSecondsChange, base.wallSeconds, head.wallSeconds));
  add("Longest build path", Metric::wallSeconds, &Totals::longestPathSeconds,
      describeTimeChange(comparison.pathSecondsChange, base.longestPathSeconds,
                         head.longestPathSeconds, comparison.pathChangedAt));
  add("Peak memory", Metric::peakMemoryBytes, &Totals::peakMemoryBytes, {});
  return table;
}

Table moduleChangesTable(const char* title, std::vector<ModuleChange> changes, Metric costMetric,
                         const Options& options) {
  const bool inHeartbeats = costMetric == Metric::heartbeats;
  const auto costOf = [&](const Module* module) {
    return module ? (inHeartbeats ? module->heartbeats : module->wallSeconds).value_or(0) : 0;
  };
  std::ranges::stable_sort(changes, std::greater(), [&](const ModuleChange& change) {
    return std::abs(costOf(change.head) - costOf(change.base));
  });
  std::vector<Column> columns{{title}, {"Base", true}, {options.headLabel, true}};
  if (inHeartbeats) columns.insert(columns.end(), {{"Heartbeats", true}, {"Change", true}});
  return tableOf(columns, changes, options.maxRows, [&](const ModuleChange& change) {
    const auto timeOf = [](const Module* module) {
      return Text{formatSeconds(module ? module->wallSeconds : std::nullopt)};
    };
    const bool both = change.base && change.head && change.head->heartbeats;
    Row row{{change.head ? placeOf(locate(*change.head), options.links) : code(change.base->name)},
            timeOf(change.base),
            timeOf(change.head),
            {formatCount(change.head ? change.head->heartbeats : std::nullopt)},
            {both ? formatChange(costOf(change.head) / costOf(change.base) - 1) : ""}};
    if (!change.base || !change.head) row[0].emplace_back(change.head ? " (new)" : " (removed)");
    row.resize(columns.size());
    return row;
  });
}

Section changedModulesSection(const Comparison& comparison, const Options& options) {
  std::vector<ModuleChange> edited;
  std::vector<ModuleChange> others;
  for (const ModuleChange& change : comparison.modules) {
    const bool isEdited = change.edited && comparison.costMetric == Metric::heartbeats;
    (isEdited ? edited : others).push_back(change);
  }
  Section section{"Build Times"};
  const char* othersTitle = edited.empty() ? "Module" : "Downstream";
  addTable(section, moduleChangesTable("Edited", edited, comparison.costMetric, options));
  addTable(section, moduleChangesTable(othersTitle, others, comparison.costMetric, options));
  if (section.blocks.empty()) section.blocks.emplace_back(Paragraph{{"No module was rebuilt."}});
  return section;
}

Section codeChangesSection(const Comparison& comparison, const Options& options) {
  Section section{"New and removed"};
  const auto add = [&](const char* title, const std::vector<CodeChange>& list, const Links& links) {
    const char* unit = comparison.costMetric == Metric::heartbeats ? "Heartbeats" : "Time";
    addTable(section, tableOf({{title}, {"Module"}, {unit, true}}, list, options.maxRows,
                              [&](const CodeChange& change) {
                                Text module{code(change.where.module)};
                                if (!change.movedFrom.empty()) {
                                  module.insert(module.begin(), {code(change.movedFrom), " → "});
                                }
                                return Row{{placeOf(change.where, links)},
                                           module,
                                           {formatMetric(comparison.costMetric, change.cost)}};
                              }));
  };
  add("New", comparison.added, options.links);
  add("Removed", comparison.removed, {});
  add("Moved", comparison.moved, options.links);
  return section;
}

}  // namespace

Document describeComparison(const Comparison& comparison, const Options& options) {
  const Run& head = *comparison.head;
  Section opening{.blocks = {describeSides(comparison, options)}};
  for (const std::string& caveat : comparison.caveats) {
    opening.blocks.emplace_back(Warning{{caveat}});
  }
  if (head.failure.empty()) quoteModuleErrors(opening, *comparison.base, {});
  for (const Block& block : failureSection(head, options).blocks) opening.blocks.push_back(block);
  const bool improved = comparison.verdict == Verdict::improved;
  addTable(opening,
           findingsTable(comparison, improved ? comparison.improvements : comparison.regressions,
                         options));
  addTable(opening, comparedTotals(comparison, options));

  std::vector<const Module*> touched;
  for (const ModuleChange& change : comparison.modules) {
    if (change.head != nullptr) touched.push_back(change.head);
  }
  Section improvements{"Faster"};
  if (!improved) {
    addTable(improvements, findingsTable(comparison, comparison.improvements, options));
  }
  const bool otherBase =
      !comparison.evidence->base.empty() && !isAgainst(*comparison.evidence, *comparison.base);

  Document document{
      headlineOf(comparison),
      {opening, nearLimitSection(touched, options),
       otherBase ? Section{} : benchmarksSection(head, *comparison.evidence, options)}};
  for (Section section :
       {improvements, changedModulesSection(comparison, options),
        codeChangesSection(comparison, options), longestPathSection(comparison.headPath, options),
        slowestDeclarationsSection(head, options)}) {
    section.folded = true;
    document.sections.push_back(std::move(section));
  }
  std::erase_if(document.sections, [](const Section& section) { return section.blocks.empty(); });
  return document;
}

}  // namespace benchwarmer::report
