#include <fmt/format.h>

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
  const auto add = [&](const char* title, Metric metric, std::optional<double> value) {
    if (value) table.rows.push_back({{title}, {formatMetric(metric, value)}});
  };
  add("Heartbeats", Metric::heartbeats, totals.heartbeats);
  add("Build time (sum of modules)", Metric::wallSeconds, totals.wallSeconds);
  add("CPU time", Metric::cpuSeconds, totals.cpuSeconds);
  add("Longest build path", Metric::wallSeconds, totals.longestPathSeconds);
  add("Peak memory", Metric::peakMemoryBytes, totals.peakMemoryBytes);
  add("Size of .olean files", Metric::peakMemoryBytes, totals.oleanBytes);
  return table;
}

}  // namespace

Document describeRun(const Artifact& artifact, const Options& options) {
  const Run& run = artifact.run;
  const BuildPath path = longestPath(run);
  const Totals totals = totalsOf(run, path);
  Section opening{.blocks = {describeOrigin(run, totals, options.links)}};
  addTable(opening, totalsTable(totals));
  Document document{"Benchmark Report",
                    {opening, failureSection(run, options), buildTimesSection(run, options),
                     longestPathSection(path, options), slowestDeclarationsSection(run, options),
                     nearLimitSection(modulesOf(run), options),
                     benchmarksSection(run, artifact.evidence, options)}};
  std::erase_if(document.sections, [](const Section& section) { return section.blocks.empty(); });
  return document;
}

}  // namespace benchwarmer::report
