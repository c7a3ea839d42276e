#include <fmt/format.h>

#include "analysis/report/constants.hpp"
#include "analysis/report/reports.hpp"
#include "analysis/report/tables.hpp"
#include "analysis/report/units.hpp"

namespace benchwarmer::report {
namespace {

Paragraph describeOrigin(const Run& run, const Totals& totals, const Links& links) {
  Text text;
  if (!run.commit.empty()) {
    text = {code(shortSha(run.commit)), run.dirty ? " with uncommitted changes · " : " · "};
  }
  text.emplace_back(counted(totals.modules, "module"));
  if (totals.rebuiltModules < totals.modules) {
    text.emplace_back(fmt::format(", {} carried over", totals.modules - totals.rebuiltModules));
  }
  if (!run.toolchain.empty()) text.emplace_back(" · " + run.toolchain);
  if (run.machine.cores > 0) {
    text.emplace_back(
        fmt::format(" · {}, {}", run.machine.cpu, counted(run.machine.cores, "core")));
  }
  appendLinks(text, links);
  return {text};
}

Table totalsTable(const Totals& totals) {
  Table table{{{"Measure"}, {"Total", true}}};
  for (const MetricRow& row : kMetrics) {
    if (!totals[row.metric]) continue;
    table.rows.push_back(
        {{std::string(row.totalLabel)}, {formatMetric(row.metric, totals[row.metric])}});
  }
  return table;
}

Section lintersSection(const Run& run, const Totals& totals, const Options& options) {
  Section section{"Dearest Linters"};
  addTable(section,
           tableOf({{"Linter"}, {"Heartbeats", true}, {"Of the project", true}, {"Modules", true}},
                   lintersOf(run), options.maxRows,
                   [&](const LinterCost& linter) {
                     return Row{{code(linter.name)},
                                {formatCount(linter.heartbeats)},
                                {formatShare(linter.heartbeats / totals.heartbeats.value_or(0))},
                                {formatCount(linter.modules)}};
                   }),
           "linters");
  return section;
}

Section constantsSection(const Artifact& artifact, const Options& options) {
  std::vector<const Breakdown*> traced;
  size_t modules = 0;
  for (const DeepTrace& trace : artifact.evidence.traces) {
    // Beside a base, only the counts that differ are kept.
    if (!trace.base.empty() || trace.depth != TraceDepth::steps) continue;
    ++modules;
    for (const Breakdown& breakdown : trace.head) traced.push_back(&breakdown);
  }
  Section section{"Dearest Constants"};
  addTable(section, constantsTable(sumOfCounts(traced), &artifact.run, options.links));
  if (section.blocks.empty()) return section;
  section.blocks.emplace_back(
      Paragraph{{fmt::format("These are the constants that Lean used most often in {}.",
                             counted(modules, "traced module"))}});
  return section;
}

void warnOfBlindSpots(Section& section, const Run& run) {
  constexpr size_t kMostNamed = 3;
  if (run.detail == Detail::modules) {
    section.blocks.emplace_back(
        Warning{{"With this version of Lean, heartbeats are known only for whole modules."}});
  }
  size_t named = 0;
  for (const Module& module : run.modules) {
    if (module.status == ModuleStatus::failed || module.heartbeats || module.error.empty()) {
      continue;
    }
    section.blocks.emplace_back(
        Warning{{code(module.name), " has no heartbeats. " + module.error}});
    if (++named == kMostNamed) break;
  }
}

}  // namespace

Document describeRun(const Artifact& artifact, const Options& options) {
  const Run& run = artifact.run;
  const BuildPath path = longestPath(run);
  const Totals totals = totalsOf(run, path);
  Section opening{.blocks = {describeOrigin(run, totals, options.links)}};
  warnOfBlindSpots(opening, run);
  addTable(opening, totalsTable(totals));
  Document document{"Benchmark Report",
                    {opening, failureSection(run, options), buildTimesSection(run, options),
                     longestPathSection(path, options, &run),
                     slowestDeclarationsSection(run, options), lintersSection(run, totals, options),
                     constantsSection(artifact, options), nearLimitSection(modulesOf(run), options),
                     benchmarksSection(run, artifact.evidence, options)}};
  std::erase_if(document.sections, [](const Section& section) { return section.blocks.empty(); });
  return document;
}

}  // namespace benchwarmer::report
