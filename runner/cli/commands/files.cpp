#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "analysis/report/tables.hpp"
#include "analysis/report/units.hpp"
#include "runner/cli/commands.hpp"
#include "runner/cli/history_access.hpp"
#include "runner/cli/views/figures.hpp"
#include "runner/cli/views/judgements.hpp"
#include "runner/cli/views/measurements.hpp"
#include "runner/experiments/environment.hpp"
#include "runner/measure/evidence.hpp"
#include "runner/measure/measure_project.hpp"
#include "runner/project/lock.hpp"
#include "runner/system/progress.hpp"

namespace benchwarmer {
namespace {

struct FilesOptions {
  std::vector<std::string> targets;
  int repeat = 3;
  int limit = 15;
  std::string suite{kFilesSuite};
  bool saveBaseline = false;
  std::string note;
  bool baseline = false;
  std::optional<double> gate;
};

struct RankedModules {
  HistoryRun run;  // Its measurements are the modules, slowest first.
  std::map<std::string, std::string> paths;

  const std::string& pathOf(const Measurement& module) const {
    return paths.at(module.configuration.at(kModuleKey));
  }
};

double medianOf(const Measurement& module, const char* metric) {
  const Series* series = findSeries(module, metric);
  return series != nullptr ? median(series->samples) : 0;
}

void addModuleSamples(Measurement& measurement, const Module& module) {
  measurement.configuration = {{kModuleKey, module.name}};
  addSample(measurement, kWallTime, "s", module.wallSeconds);
  addSample(measurement, kCpuTime, "s", module.cpuSeconds);
  addSample(measurement, kHeartbeats, "", module.heartbeats);
  addSample(measurement, kPeakMemory, "B", module.peakMemoryBytes);
}

[[noreturn]] void throwBuildFailure(const Run& build) {
  std::string message = build.failure;
  for (const Module& module : build.modules) {
    if (module.status == ModuleStatus::failed) message += "\n" + module.error;
  }
  throw std::runtime_error(message);
}

RankedModules measureModules(const FilesOptions& options, const Context& context) {
  Project project = findProject();
  if (!options.targets.empty()) project.config.targets = options.targets;
  const ProjectLock lock(project);
  const Workspace workspace = prepareWorkspace(project, context.offline);
  RankedModules ranked{{0, options.suite, SuiteKind::files, currentTime(), describeEnvironment()}};
  ranked.run.environment.toolchain = workspace.toolchain;
  std::map<std::string, Measurement> modules;
  for (int round = 1; round <= options.repeat; ++round) {
    note(fmt::format("Build {} of {}", round, options.repeat));
    const Run build = measureProject(workspace, true);
    if (!build.failure.empty()) throwBuildFailure(build);
    for (const Module& module : build.modules) {
      addModuleSamples(modules[module.name], module);
      ranked.paths[module.name] = module.path;
    }
  }
  for (auto& entry : modules) ranked.run.measurements.push_back(std::move(entry.second));
  std::ranges::stable_sort(ranked.run.measurements, std::greater(),
                           [](const Measurement& module) { return medianOf(module, kWallTime); });
  return ranked;
}

report::Section rankingSection(const RankedModules& ranked, size_t limit) {
  const std::vector<Measurement>& modules = ranked.run.measurements;
  double total = 0;
  for (const Measurement& module : modules) total += medianOf(module, kWallTime);
  const auto row = [&](const Measurement& module) -> report::Row {
    const std::vector<double>& times = module.series.front().samples;
    const auto [least, greatest] = std::ranges::minmax(times);
    return {{report::code(ranked.pathOf(module))},
            {report::formatSeconds(median(times))},
            {times.size() > 1 ? formatInterval({least, greatest}, "s") : ""},
            {report::formatShare(median(times) / total)},
            {formatMedian(findSeries(module, kCpuTime))},
            {formatMedian(findSeries(module, kHeartbeats))},
            {formatMedian(findSeries(module, kPeakMemory))}};
  };
  const std::vector<report::Column> columns{{"File"},        {"Median", true}, {"Range", true},
                                            {"Share", true}, {"CPU", true},    {"Heartbeats", true},
                                            {"Memory", true}};
  return {.blocks = {withoutEmptyColumns(report::tableOf(columns, modules, limit, row))}};
}

report::Section baselineSection(std::vector<Judgement> judgements) {
  std::erase_if(judgements,
                [](const Judgement& each) { return each.outcome == Outcome::withinNoise; });
  std::ranges::stable_sort(judgements, std::greater(), &Judgement::regression);
  report::Section section{.title = "Against the baseline"};
  if (judgements.empty()) section.blocks.emplace_back(report::Paragraph{{"No module changed."}});
  report::addTable(section, judgementsTable(judgements));
  return section;
}

std::string filesToJson(const RankedModules& ranked, const std::vector<Judgement>& judgements,
                        const FilesOptions& options) {
  return resultJson("files", [&](json::Writer& out) {
    writeHistoryRunFields(out, ranked.run);
    out.field("repeats", options.repeat).field("paths", ranked.paths);
    if (!judgements.empty()) writeJudgements(out, judgements, options.gate);
  });
}

int rankFiles(const FilesOptions& options, const Context& context) {
  if (!options.saveBaseline && !options.note.empty()) {
    throw UsageError("--note goes with --save-baseline");
  }
  const std::unique_ptr<History> history = openOrCreateHistory(context);
  history->checkSuite(options.suite, SuiteKind::files);
  const bool compares = options.baseline || options.gate;
  std::vector<Measurement> baseline;
  if (const std::optional<Suite> suite = history->findSuite(options.suite); suite && compares) {
    baseline = history->baseline(*suite);
  }
  if (compares && baseline.empty()) {
    throw std::runtime_error("there is no baseline yet: make one with `files --save-baseline`");
  }

  RankedModules ranked = measureModules(options, context);
  const std::vector<Measurement>& modules = ranked.run.measurements;
  history->add(ranked.run);
  std::vector<Judgement> judgements;
  if (compares) {
    judgements = judgeByConfiguration(baseline, modules,
                                      {.thresholds = thresholdsOf(findRepositoryConfig())});
  }
  if (context.json) {
    printText(filesToJson(ranked, judgements, options));
  } else {
    printDocument({fmt::format("Run {}: {}, by the median of {}", ranked.run.id,
                               report::counted(modules.size(), "module"),
                               report::counted(options.repeat, "build")),
                   {rankingSection(ranked, options.limit),
                    compares ? baselineSection(judgements) : report::Section()}});
  }
  const int exitCode = applyGate(judgements, options.gate);
  if (options.saveBaseline && exitCode == kExitDone) {
    history->pin({ranked.run.id}, options.note);
    note(fmt::format("Run {} is now the baseline.", ranked.run.id));
  }
  const auto worst = std::ranges::max_element(judgements, {}, &Judgement::regression);
  const bool regressed = worst != judgements.end() && worst->regression > 0;
  suggestNext(shellWords({"trace", ranked.pathOf(regressed ? *worst->head : modules.front())}),
              "see which tactic is slow");
  return exitCode;
}

}  // namespace

void addFilesCommand(CommandLine& program) {
  const auto options = std::make_shared<FilesOptions>();
  program
      .command("files", "Rank this project's modules by their median build time",
               {"files --repeat 1", "files --save-baseline", "files --fail-if-regression 10%"})
      .arguments("TARGET", options->targets, "Lake targets; by default, the project's own defaults")
      .option("--repeat N", options->repeat, "How many whole builds to measure", 1)
      .option("--limit N", options->limit, "How many modules to show", 1)
      .option("--suite NAME", options->suite, "What to keep the run and its baseline under")
      .flag("--save-baseline", options->saveBaseline, "Pin this run, unless it fails the gate")
      .option("--note TEXT", options->note, "Why it is the baseline")
      .flag("--baseline", options->baseline, "Compare with the baseline, as the gate does")
      .gate(options->gate)
      .action([options](const Context& context) { return rankFiles(*options, context); });
}

}  // namespace benchwarmer
