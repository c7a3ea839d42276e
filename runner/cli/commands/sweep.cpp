#include <fmt/format.h>

#include <algorithm>

#include "analysis/support/error.hpp"
#include "runner/cli/commands.hpp"
#include "runner/cli/history_access.hpp"
#include "runner/cli/project_history.hpp"
#include "runner/cli/views/measurements.hpp"
#include "runner/experiments/environment.hpp"
#include "runner/experiments/grid.hpp"
#include "runner/experiments/sampling.hpp"
#include "runner/system/machine.hpp"
#include "runner/system/progress.hpp"

namespace benchwarmer {
namespace {

struct SweepOptions {
  std::string suite;
  std::vector<std::string> parameters;
  int samples = 7;
  int warmup = 1;
  std::string cpus;
  int priority = 0;
  double timeout = 0;
  std::vector<std::string> command;
};

// A parameter that the command never uses, beside a name in braces that is none, is a typo.
void checkPlaceholders(const Configuration& configuration,
                       const std::vector<std::string>& command) {
  const std::vector<std::string> used = placeholdersIn(command);
  const auto unknown = std::ranges::find_if(
      used, [&](const std::string& name) { return !configuration.contains(name); });
  for (const auto& [name, value] : configuration) {
    if (std::ranges::find(used, name) != used.end()) continue;
    if (unknown != used.end()) {
      throw InputError(fmt::format("the command has {{{}}} but no {{{}}}", *unknown, name));
    }
    note(fmt::format("The command has no {{{}}}, so that parameter is only a label.", name));
  }
}

std::vector<Subject> sweepSubjects(const SweepOptions& options) {
  std::vector<Subject> subjects;
  for (const Configuration& configuration : expandGrid(options.parameters)) {
    Command command{fillPlaceholders(options.command, configuration)};
    if (options.timeout > 0) command.timeout = std::chrono::duration<double>(options.timeout);
    subjects.push_back({configuration, std::move(command)});
  }
  checkPlaceholders(subjects.front().configuration, options.command);
  return subjects;
}

int sweep(const SweepOptions& options, const GlobalOptions& global) {
  if (options.suite.empty()) throw UsageError("--suite is required");
  if (options.command.empty()) throw UsageError("give the command to measure after `--`");
  const Machine machine = describeMachine();
  std::vector<Subject> subjects;
  try {
    subjects = sweepSubjects(options);
    if (!options.cpus.empty()) pinToCpus(options.cpus);
  } catch (const InputError& error) {
    throw UsageError(error.what());
  }
  if (options.priority != 0) setPriority(options.priority);
  const std::unique_ptr<History> history = openOrCreateHistory(global);
  history->checkSuite(options.suite, SuiteKind::sweep);

  HistoryRun run{
      .suite = options.suite, .startedAt = currentTime(), .environment = describeEnvironment()};
  run.environment.machine = machine;  // With the cores that it had before the pinning.
  stopSamplingOnInterrupt();
  int exitCode = kExitDone;
  for (Sampled& sampled : takeSamples(
           subjects, {.title = run.suite, .warmup = options.warmup, .samples = options.samples})) {
    if (!sampled.measurement.error.empty()) exitCode = kExitFailed;
    run.measurements.push_back(std::move(sampled.measurement));
  }
  if (!tryToStore([&] { history->add(run); })) exitCode = kExitFailed;

  if (global.json) {
    printText(resultJson("sweep", [&](json::Writer& out) { writeHistoryRunFields(out, run); }));
  } else {
    printDocument(describeHistoryRun(run));
  }
  if (subjects.size() > 1) {
    suggestNext(shellWords({"compare", run.suite}), "rank the configurations");
  } else {
    suggestNext(shellWords({"trend", run.suite}), "see it beside earlier runs");
  }
  return exitCode;
}

}  // namespace

void addSweepCommand(CommandLine& program) {
  const auto options = std::make_shared<SweepOptions>();
  program
      .command("sweep", "Measure any command over a grid of parameters, and keep the samples",
               {"sweep --suite sort --param 'size=[512,1024]' --param variant=a,b -- "
                "./bench {size} {variant}"})
      .option("--suite NAME", options->suite, "What to keep the run under (required)")
      .option("--param NAME=A,B", options->parameters, "A parameter and its values; repeatable")
      .option("--samples N", options->samples, "Samples of each configuration", 1)
      .option("--warmup N", options->warmup, "Untimed runs of each configuration first")
      .option("--cpus LIST", options->cpus, "Pin to these CPUs, such as 2, 0,2 or 4-7")
      .option("--priority NICE", options->priority, "Run at this nice value", -20)
      .option("--timeout SECONDS", options->timeout, "Fail a sample that takes longer")
      .childCommand(options->command, "what to run, with {NAME} for each parameter")
      .action([options](const GlobalOptions& global) { return sweep(*options, global); });
}

}  // namespace benchwarmer
