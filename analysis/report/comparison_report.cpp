#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "analysis/comparison/pairing.hpp"
#include "analysis/report/findings.hpp"
#include "analysis/report/reports.hpp"
#include "analysis/report/tables.hpp"
#include "analysis/report/units.hpp"
#include "analysis/support/text.hpp"

namespace benchwarmer::report {
namespace {

Paragraph describeSides(const Comparison& comparison, const Options& options) {
  const Run& head = *comparison.head;
  Text text;
  if (!head.commit.empty() && !comparison.base->commit.empty()) {
    text = {code(shortSha(head.commit)), head.dirty ? " with uncommitted changes" : "",
            " against " + options.baseLabel + " ", code(shortSha(comparison.base->commit)), " · "};
  }
  text.emplace_back(
      fmt::format("{} of {} measured", formatCount(comparison.headTotals.rebuiltModules),
                  counted(comparison.headTotals.modules + head.modulesLeftOut, "module")));
  appendLinks(text, options.links);
  return {text};
}

// Base, PR and change. Minutes are shown to the second, so all three are rounded alike.
Row steadyCells(double base, double change) {
  constexpr double kMinute = 59.95;
  if (std::max(base, base + change) >= kMinute) {
    base = std::round(base);
    change = std::round(change);
  }
  if (formatSeconds(base + change) == formatSeconds(base) && std::abs(change) < 1) change = 0;
  return {{formatSeconds(base)},
          {formatSeconds(base + change)},
          {(change > 0 ? "+" : "") + formatSeconds(change)}};
}

// Empty for a figure that the change is not known to have moved, or that a side lacks.
Row totalCells(const Comparison& comparison, Metric metric) {
  const std::optional<double> base = comparison.baseTotals[metric];
  const std::optional<double> head = comparison.headTotals[metric];
  if (!base || !head) return {};
  if (metric == Metric::wallSeconds) return steadyCells(*base, comparison.buildSecondsChange);
  if (metric == Metric::longestPathSeconds) {
    Row cells = steadyCells(*base, comparison.pathSecondsChange);
    if (!comparison.pathChangedAt.empty() &&
        std::abs(comparison.pathSecondsChange) >= rowOf(Metric::wallSeconds).leastChange) {
      append(cells.back(), {", through ", code(comparison.pathChangedAt)});
    }
    return cells;
  }
  Row cells{{formatMetric(metric, base)}, {formatMetric(metric, head)}, {}};
  if (metric == Metric::heartbeats) {
    cells.back() = {describeHeartbeatChange(comparison)};
    return cells;
  }
  if (rowOf(metric).unit == MetricUnit::seconds ||
      std::abs(*head - *base) <
          std::max(rowOf(metric).leastChange, *base * comparison.thresholds.relative)) {
    return {};
  }
  cells.back() = {describeChange(metric, *base, *head)};
  return cells;
}

Table comparedTotals(const Comparison& comparison, const Options& options) {
  Table table{{{""}, {"Base", true}, {options.headLabel, true}, {"Change", true}}};
  if (!comparison.comparable) return table;
  for (const MetricRow& metric : kMetrics) {
    Row row = totalCells(comparison, metric.metric);
    if (row.empty()) continue;
    row.insert(row.begin(), Text{std::string(metric.totalLabel)});
    table.rows.push_back(std::move(row));
  }
  return table;
}

Table moduleChangesTable(const char* title, std::vector<ModuleChange> changes, Metric costMetric,
                         const Options& options) {
  const bool inHeartbeats = costMetric == Metric::heartbeats;
  const auto figureOf = [](const Module* module, Metric metric) {
    return module != nullptr ? (*module)[metric] : std::nullopt;
  };
  std::ranges::stable_sort(changes, std::greater(), [&](const ModuleChange& change) {
    const auto moveOf = [&](Metric metric, std::optional<double> head) {
      return std::abs(head.value_or(0) - figureOf(change.base, metric).value_or(0));
    };
    return std::pair(inHeartbeats ? moveOf(Metric::wallSeconds, change.steadySeconds) : 0,
                     moveOf(costMetric, figureOf(change.head, costMetric)));
  });
  std::vector<Column> columns{{title}, {"Base time", true}, {options.headLabel + " time", true}};
  if (inHeartbeats) {
    columns.insert(columns.end(), {{"Heartbeats before", true}, {"After", true}, {"Change", true}});
  }
  return tableOf(columns, changes, options.maxRows, [&](const ModuleChange& change) {
    const std::optional<double> before = figureOf(change.base, Metric::heartbeats);
    const std::optional<double> after = figureOf(change.head, Metric::heartbeats);
    Row row{
        {change.head ? placeOf(locate(*change.head), options.links) : code(change.base->name)},
        {formatSeconds(figureOf(change.base, Metric::wallSeconds))},
        {formatSeconds(inHeartbeats && change.head ? change.steadySeconds
                                                   : figureOf(change.head, Metric::wallSeconds))},
        {formatCount(before)},
        {formatCount(after)},
        {before && after ? describeChange(Metric::heartbeats, *before, *after) : ""}};
    if (!change.base || !change.head) row[0].emplace_back(change.head ? " (new)" : " (removed)");
    row.resize(columns.size());
    return row;
  });
}

bool keptItsCost(const ModuleChange& change) {
  return change.base != nullptr && change.head != nullptr &&
         change.steadySeconds == change.base->wallSeconds &&
         !Thresholds{0.001, 1}.passedBy(change.base->heartbeats.value_or(0),
                                        change.head->heartbeats.value_or(0));
}

Section changedModulesSection(const Comparison& comparison, const Options& options) {
  const bool inHeartbeats = comparison.costMetric == Metric::heartbeats;
  Section section{"Build Times"};
  if (comparison.steadyPath.steps.empty() && !comparison.comparable) return section;
  std::vector<ModuleChange> edited;
  std::vector<ModuleChange> others;
  size_t unchanged = 0;
  for (const ModuleChange& change : comparison.modules) {
    const bool isLean =
        (change.head != nullptr ? change.head : change.base)->kind == StepKind::lean;
    if (inHeartbeats && change.edited && isLean) {
      edited.push_back(change);
    } else if (!inHeartbeats || !keptItsCost(change)) {
      others.push_back(change);
    } else if (isLean) {
      ++unchanged;
    }
  }
  const char* othersTitle = edited.empty() ? "Module" : "Downstream";
  addTable(section, moduleChangesTable("Edited", edited, comparison.costMetric, options),
           "modules");
  addTable(section, moduleChangesTable(othersTitle, others, comparison.costMetric, options),
           "modules");
  std::string note = comparison.modules.empty() ? "No module was rebuilt. " : "";
  if (unchanged > 0) {
    note = fmt::format("The rebuilding of {} showed no change. ",
                       counted(unchanged, section.blocks.empty() ? "module" : "other module"));
  }
  if (inHeartbeats && !section.blocks.empty()) {
    note +=
        "Times are those of the machine that measured the base. They move only as far as "
        "heartbeats, imports or reruns show a change.";
  }
  if (!note.empty()) section.blocks.emplace_back(Paragraph{{std::string(trim(note))}});
  return section;
}

Section codeChangesSection(const Comparison& comparison, const Options& options) {
  Section section{"New and removed"};
  const auto add = [&](const char* title, const std::vector<CodeChange>& list, const Links& links) {
    const char* unit = comparison.costMetric == Metric::heartbeats ? "Heartbeats" : "Time";
    addTable(section,
             tableOf({{title}, {"Module"}, {unit, true}}, list, options.maxRows,
                     [&](const CodeChange& change) {
                       Text module{code(change.where.module)};
                       if (!change.movedFrom.empty() && change.movedFrom != change.where.module) {
                         module.insert(module.begin(), {code(change.movedFrom), " → "});
                       }
                       Text name{placeOf(change.where, links)};
                       if (!change.formerName.empty()) {
                         name.insert(name.begin(), {code(change.formerName), " → "});
                       }
                       return Row{name, module, {formatMetric(comparison.costMetric, change.cost)}};
                     }),
             "code");
  };
  add("New", comparison.added, options.links);
  add("Removed", comparison.removed, {});
  add("Moved or renamed", comparison.moved, options.links);
  return section;
}

Text importsText(const Comparison& comparison, bool added, const Links& links) {
  constexpr size_t kMostNamed = 5;
  Text text;
  size_t count = 0;
  for (const ImportChange& change : comparison.importChanges) {
    if (change.added != added || ++count > kMostNamed) continue;
    append(text, {count > 1 ? ", "
                  : added   ? "Imports added: "
                            : "Imports removed: ",
                  code(change.imported), added ? " to " : " from ", placeOf(change.where, links)});
  }
  if (count > kMostNamed) text.emplace_back(fmt::format(" and {} more", count - kMostNamed));
  if (count > 0) text.emplace_back(".");
  return text;
}

Section openingSection(const Comparison& comparison, const Options& options) {
  const Run& head = *comparison.head;
  Section opening{.blocks = {describeSides(comparison, options)}};
  constexpr size_t kMostGaps = 10;
  for (size_t i = 0; i < std::min(comparison.gaps.size(), kMostGaps); ++i) {
    const std::string& detail = comparison.gaps[i].detail;
    if (!detail.empty()) opening.blocks.emplace_back(Warning{{detail}});
  }
  for (const std::string& caveat : comparison.caveats) {
    opening.blocks.emplace_back(Warning{{caveat}});
  }
  if (head.failure.empty()) quoteModuleErrors(opening, *comparison.base, {});
  for (const Block& block : failureSection(head, options).blocks) opening.blocks.push_back(block);
  const bool improved = comparison.verdict == Verdict::improved;
  addTable(opening,
           findingsTable(comparison, improved ? comparison.improvements : comparison.regressions,
                         options),
           "findings");
  addTable(opening,
           tableOf({{"Worth knowing"}}, comparison.notices, options.maxRows,
                   [&](const Notice& notice) {
                     Text text = noticeText(notice, options.links);
                     text.emplace_back(".");
                     return Row{text};
                   }),
           "notices");
  const bool isRedOrOrange =
      comparison.verdict == Verdict::regressed ||
      (comparison.verdict != Verdict::incomplete && !comparison.notices.empty());
  if (isRedOrOrange && !options.fixCommand.empty()) {
    opening.blocks.emplace_back(
        Paragraph{{code(options.fixCommand),
                   " looks for edits that make this cheaper, and checks each one."}});
  }
  addTable(opening, comparedTotals(comparison, options));
  for (const bool added : {true, false}) {
    const Text imports = importsText(comparison, added, options.links);
    if (!imports.empty()) opening.blocks.emplace_back(Paragraph{imports});
  }
  return opening;
}

Section sectionOfTable(std::string title, Table table, std::string list = "") {
  Section section{std::move(title)};
  addTable(section, std::move(table), std::move(list));
  return section;
}

}  // namespace

Document describeComparison(const Comparison& comparison, const Options& options) {
  const Run& head = *comparison.head;
  const Evidence& evidence = *comparison.evidence;
  const bool otherBase = !evidence.base.empty() && !isAgainst(evidence, *comparison.base);
  Document document{headlineOf(comparison),
                    {openingSection(comparison, options),
                     otherBase ? Section{} : benchmarksSection(head, evidence, options)}};

  std::vector<const Module*> touched;
  for (const ModuleChange& change : comparison.modules) {
    if (change.head != nullptr) touched.push_back(change.head);
  }
  const bool improved = comparison.verdict == Verdict::improved;
  const std::string floor = formatWithUnit(Metric::heartbeats, comparison.thresholds.floorFor(0));
  for (Section section :
       {sectionOfTable("Hardest hit", hardestHitTable(comparison.regressions, options)),
        sectionOfTable(
            "Faster",
            improved ? Table() : findingsTable(comparison, comparison.improvements, options),
            "findings"),
        sectionOfTable("Rises of under " + floor,
                       findingsTable(comparison, comparison.lesserRises, options)),
        nearLimitSection(touched, options), changedModulesSection(comparison, options),
        codeChangesSection(comparison, options),
        longestPathSection(comparison.steadyPath, options, &head),
        slowestDeclarationsSection(head, options)}) {
    section.folded = true;
    document.sections.push_back(std::move(section));
  }
  std::erase_if(document.sections, [](const Section& section) { return section.blocks.empty(); });
  return document;
}

}  // namespace benchwarmer::report
