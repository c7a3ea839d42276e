#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "analysis/report/reports.hpp"
#include "analysis/report/tables.hpp"
#include "analysis/report/units.hpp"
#include "config/rules.hpp"
#include "runner/cli/commands.hpp"
#include "runner/cli/files_runs.hpp"
#include "runner/cli/history_access.hpp"
#include "runner/cli/project_history.hpp"
#include "runner/cli/run_reference.hpp"
#include "runner/cli/views/figures.hpp"
#include "runner/cli/views/measurements.hpp"
#include "runner/cli/views/project_runs.hpp"
#include "runner/experiments/environment.hpp"
#include "runner/experiments/metric_series.hpp"
#include "runner/measure/evidence.hpp"
#include "runner/project/git.hpp"
#include "runner/project/lock.hpp"
#include "runner/system/progress.hpp"

namespace benchwarmer {
namespace {

struct FilesOptions {
  ProjectOptions project;
  int repeat = 3;
  int limit = 15;
  std::string suite{kFilesSuite};
  bool saveBaseline = false;
  std::string note;
  bool baseline = false;
  VerdictOptions verdict;
};

struct RankedModules {
  std::unique_ptr<MeasuredTree> tree;  // Each module of its run has its median figures.
  HistoryRun entry;                    // Its measurements are the modules, slowest first.

  const Module& moduleOf(const MeasuredConfiguration& measurement) const {
    return *findModule(tree->run, measurement.configuration.at(kModuleKey));
  }
};

[[noreturn]] void throwBuildFailure(const Run& build) {
  std::string message = build.failure;
  for (const Module& module : build.modules) {
    if (module.status == ModuleStatus::failed) message += "\n" + module.error;
  }
  throw std::runtime_error(message);
}

RankedModules measureModules(const Project& project, const FilesOptions& options,
                             const GlobalOptions& global) {
  RankedModules ranked{
      .entry = {0, options.suite, SuiteKind::files, currentTime(), describeEnvironment()}};
  std::map<std::string, MeasuredConfiguration> samples;
  for (int round = 1; round <= options.repeat; ++round) {
    note(fmt::format("Build {} of {}", round, options.repeat));
    ranked.tree = std::make_unique<MeasuredTree>(project, true, global.offline);
    const Run& build = ranked.tree->run;
    if (!build.failure.empty()) throwBuildFailure(build);
    for (const Module& module : build.modules) addFigures(samples[module.name], module);
  }
  ranked.entry.environment.toolchain = ranked.tree->run.toolchain;
  for (Module& module : ranked.tree->run.modules) {
    MeasuredConfiguration& measurement =
        ranked.entry.measurements.emplace_back(samples[module.name]);
    measurement.configuration = {{kModuleKey, module.name}};
    static_cast<Figures&>(module) = medianFiguresOf(measurement);
  }
  std::ranges::stable_sort(
      ranked.entry.measurements, std::greater(),
      [&](const MeasuredConfiguration& each) { return ranked.moduleOf(each).wallSeconds; });
  return ranked;
}

Run loadFilesBaseline(History& history, const std::string& name) {
  const std::optional<Suite> suite = history.findSuite(name);
  Run baseline = suite ? runOfModules(history, history.baseline(*suite)) : Run();
  if (baseline.modules.empty()) {
    throw std::runtime_error("there is no baseline yet: make one with `files --save-baseline`");
  }
  if (baseline.method != kMethod) {
    throw std::runtime_error(
        "the baseline was measured by another version's method: save a new one with "
        "`files --save-baseline`");
  }
  return baseline;
}

// Seconds taken on another day never decide, so the baseline's commit is built again beside us.
void gatherEvidenceAgainst(const Run& baseline, MeasuredTree& head, const GlobalOptions& global) {
  const Project& project = head.project();
  const Comparison first =
      compareRuns(baseline, head.run, kNoEvidence, thresholdsOf(project.config));
  if (first.suspects.empty() && first.regressions.empty()) return;
  if (baseline.dirty || !resolveCommit(project.repository, baseline.commit)) {
    note("The baseline is not of a commit here, so no change in time can be confirmed.");
    return;
  }
  const auto base = measureRevision(project, baseline.commit, "base", {project}, global.offline);
  if (!base->run.failure.empty()) return;
  base->run = baseline;
  gatherEvidence(*base, head);
}

report::Document describeRanking(const RankedModules& ranked, const FilesOptions& options) {
  double total = 0;
  for (const Module& module : ranked.tree->run.modules) total += module.wallSeconds.value_or(0);
  std::vector<report::Column> columns{{"File"}, {"Median", true}, {"Range", true}, {"Share", true}};
  std::vector<Metric> others;
  for (const MetricRow& metric : kMetrics) {
    if (!metric.isOfModules() || metric.metric == Metric::wallSeconds) continue;
    columns.push_back({std::string(metric.label), true});
    others.push_back(metric.metric);
  }
  const auto rowOfModule = [&](const MeasuredConfiguration& measurement) {
    const Module& module = ranked.moduleOf(measurement);
    const std::vector<double>& times = measurement.series.front().samples;
    const auto [least, greatest] = std::ranges::minmax(times);
    report::Row row{{report::code(module.path.empty() ? module.name : module.path)},
                    {report::formatSeconds(module.wallSeconds)},
                    {times.size() > 1 ? formatInterval({least, greatest}, "s") : ""},
                    {report::formatShare(module.wallSeconds.value_or(0) / total)}};
    for (const Metric metric : others) {
      row.push_back({report::formatMetric(metric, module[metric])});
    }
    return row;
  };
  const std::vector<MeasuredConfiguration>& modules = ranked.entry.measurements;
  const report::Table table = report::tableOf(columns, modules, options.limit, rowOfModule);
  return {fmt::format("{}{}, by the median of {}",
                      ranked.entry.id == 0 ? "" : fmt::format("Run {}: ", ranked.entry.id),
                      report::counted(modules.size(), "module"),
                      report::counted(options.repeat, "build")),
          {{.blocks = {withoutEmptyColumns(table)}}}};
}

std::string filesToJson(const RankedModules& ranked, const std::optional<Comparison>& comparison,
                        const FilesOptions& options) {
  return resultJson("files", [&](json::Writer& out) {
    writeHistoryRunFields(out, ranked.entry);
    out.field("repeats", options.repeat).key("paths").beginObject();
    for (const Module& module : ranked.tree->run.modules) out.field(module.name, module.path);
    out.endObject();
    if (!comparison) return;
    const Gate& gate = options.verdict.gate;
    out.key("comparison").raw(report::comparisonToJson(*comparison)).field("gate", gate.regression);
    out.field("gate_failed", gate.isSet() && !whyGateFails(*comparison, gate).empty());
  });
}

int rankFiles(const FilesOptions& options, const GlobalOptions& global) {
  if (!options.saveBaseline && !options.note.empty()) {
    throw UsageError("--note goes with --save-baseline");
  }
  const std::unique_ptr<History> history = openOrCreateHistory(global);
  history->checkSuite(options.suite, SuiteKind::files);
  std::optional<Run> baseline;
  if (options.baseline || options.verdict.gate.isSet()) {
    baseline = loadFilesBaseline(*history, options.suite);
  }
  Project project = findProject(options.project);
  project.config.benchmarks.clear();
  const ProjectLock lock(project);

  RankedModules ranked = measureModules(project, options, global);
  MeasuredTree& head = *ranked.tree;
  const bool stored = tryToStore([&] { addWithRun(*history, ranked.entry, head.run); });
  std::optional<Comparison> comparison;
  if (baseline) {
    gatherEvidenceAgainst(*baseline, head, global);
    comparison = compareRuns(*baseline, head.run, head.evidence, thresholdsOf(project.config));
  }
  if (global.json) {
    printText(filesToJson(ranked, comparison, options));
  } else {
    printDocument(describeRanking(ranked, options));
    if (comparison) printText("");
    if (comparison) printComparison(*comparison, global);
  }
  if (!comparison) {
    appendSummary(options.verdict.summaryFile,
                  report::toMarkdown(describeRanking(ranked, options)));
    suggestTraceOfSlowest(head.run);
  } else if (!concludeComparison(*comparison, options.verdict)) {
    return kExitGateFailed;
  }
  if (!stored) return kExitFailed;
  if (options.saveBaseline) {
    history->pin({ranked.entry.id}, options.note);
    note(fmt::format("Run {} is now the baseline.", ranked.entry.id));
  }
  return kExitDone;
}

}  // namespace

void addFilesCommand(CommandLine& program) {
  const auto options = std::make_shared<FilesOptions>();
  program
      .command("files", "Rank this project's modules by their median build time",
               {"files --repeat 1", "files --save-baseline", "files --fail-if-regression 10%"})
      .project(options->project)
      .option("--repeat N", options->repeat, "How many whole builds to measure", 1)
      .option("--limit N", options->limit, "How many modules to show", 1)
      .option("--suite NAME", options->suite, "What to keep the run and its baseline under")
      .flag("--save-baseline", options->saveBaseline, "Pin this run, unless it fails the gate")
      .option("--note TEXT", options->note, "Why it is the baseline")
      .flag("--baseline", options->baseline, "Compare with the baseline, as the gate does")
      .verdict(options->verdict)
      .action([options](const GlobalOptions& global) { return rankFiles(*options, global); });
}

}  // namespace benchwarmer
