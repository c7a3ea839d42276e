#include "runner/cli/files_runs.hpp"

#include <map>
#include <optional>
#include <utility>

#include "analysis/model/normalise.hpp"
#include "runner/cli/project_history.hpp"
#include "runner/experiments/metric_series.hpp"

namespace benchwarmer {
namespace {

// The first method kept only the samples.
Run storedFilesRun(History& history, int64_t id) {
  if (std::optional<Run> run = runStoredWith(history, id)) return std::move(*run);
  const HistoryRun entry = history.find({id}).value();
  const RunEnvironment& environment = entry.environment;
  Run run{.commit = environment.commit,
          .branch = environment.branch,
          .dirty = environment.dirty,
          .startedAt = entry.startedAt,
          .toolchain = environment.toolchain,
          .machine = environment.machine,
          .method = 1};
  for (const MeasuredConfiguration& module : entry.measurements) {
    run.modules.push_back({medianFiguresOf(module), module.configuration.at(kModuleKey)});
  }
  normalise(run);
  return run;
}

}  // namespace

Run runOfModules(History& history, const std::vector<MeasuredConfiguration>& modules) {
  std::map<int64_t, Run> sources;
  std::vector<Module> picked;
  for (const MeasuredConfiguration& measurement : modules) {
    const auto [source, isNew] = sources.try_emplace(measurement.id.run);
    if (isNew) source->second = storedFilesRun(history, measurement.id.run);
    const Module* module = findModule(source->second, measurement.configuration.at(kModuleKey));
    if (module != nullptr) picked.push_back(*module);
  }
  // The oldest has the oldest method, which decides what it can be judged against.
  Run run = sources.empty() ? Run() : std::move(sources.begin()->second);
  if (sources.size() > 1) run.commit.clear();
  run.modules = std::move(picked);
  normalise(run);
  return run;
}

}  // namespace benchwarmer
