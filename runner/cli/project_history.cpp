#include "runner/cli/project_history.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "analysis/graph/totals.hpp"
#include "analysis/model/run_json.hpp"
#include "analysis/support/error.hpp"
#include "runner/cli/history_access.hpp"
#include "runner/experiments/environment.hpp"
#include "runner/experiments/metric_series.hpp"
#include "runner/system/progress.hpp"
#include "storage/archive/artifact.hpp"
#include "storage/system/digest.hpp"
#include "storage/system/files.hpp"

namespace benchwarmer {
namespace {

MeasuredConfiguration measurementOfBuild(const Run& run) {
  MeasuredConfiguration build{.error = run.failure};
  addTotalFigures(build, totalsOf(run));
  if (build.series.empty() && build.error.empty()) build.error = "measured no module";
  return build;
}

MeasuredConfiguration measurementOfBenchmark(const BenchmarkResult& benchmark) {
  MeasuredConfiguration measurement{.configuration = {{"benchmark", benchmark.name}},
                                    .error = benchmark.error};
  for (const double seconds : benchmark.seconds) addSample(measurement, kWallTime, "s", seconds);
  for (const auto& [name, value] : benchmark.metrics) addSample(measurement, name, "", value);
  return measurement;
}

void markCarried(Module& module) {
  if (module.status == ModuleStatus::measured) module.status = ModuleStatus::carried;
}

// The same for a run and for a later one that carried all of its modules over.
std::string digestOfModules(const Run& run) {
  std::string digests;
  for (Module module : run.modules) {
    markCarried(module);
    json::Writer out;
    writeModuleFields(out.beginObject(), module);
    digests += sha256(out.endObject().str());
  }
  return sha256(digests);
}

std::string archiveOf(const Run& run, const Evidence& evidence) {
  const TemporaryDirectory scratch;
  const fs::path archive = scratch.path() / "run.tar.gz";
  writeArtifact(archive, toArtifactFiles(run, evidence));
  return readFile(archive);
}

Artifact readStoredArchive(const std::string& bytes, int64_t run) try {
  const TemporaryDirectory scratch;
  writeFile(scratch.path() / "run.tar.gz", bytes);
  return readArtifact(scratch.path() / "run.tar.gz");
} catch (const InputError& error) {
  throw InputError(
      fmt::format("the history's copy of run {} is damaged, so measure that commit again: {}", run,
                  error.what()));
}

std::optional<Artifact> artifactStoredWith(History& history, int64_t run) {
  const std::optional<StoredArtifact> stored = history.artifactOf(run);
  if (!stored) return std::nullopt;
  Artifact artifact = readStoredArchive(stored->archive, run);
  if (const int64_t holder = stored->modulesFrom; holder != 0) {
    artifact.run.modules =
        readStoredArchive(history.artifactOf(holder).value().archive, holder).run.modules;
    std::ranges::for_each(artifact.run.modules, markCarried);
  }
  return artifact;
}

}  // namespace

bool tryToStore(const std::function<void()>& store) {
  try {
    store();
    return true;
  } catch (const DamagedDatabase& error) {
    note("This run is not stored, because " + describeDamagedHistory(error));
  } catch (const std::runtime_error& error) {
    note(fmt::format("This run is not stored: {}", error.what()));
  }
  return false;
}

void addWithRun(History& history, HistoryRun& entry, const Run& run, const Evidence& evidence) {
  StoredArtifact stored{.modulesDigest = digestOfModules(run)};
  if (run.modules.size() > 1 &&
      std::ranges::count(run.modules, ModuleStatus::measured, &Module::status) == 0) {
    stored.modulesFrom = history.findModules(stored.modulesDigest);
  }
  Run kept = run;
  // An archive is not valid without a module.
  if (stored.modulesFrom != 0) kept.modules.resize(1);
  stored.archive = archiveOf(kept, evidence);
  entry.method = run.method;
  history.add(entry, stored);
}

std::optional<Run> runStoredWith(History& history, int64_t id) {
  std::optional<Artifact> artifact = artifactStoredWith(history, id);
  return artifact ? std::optional(std::move(artifact->run)) : std::nullopt;
}

int64_t addProjectRun(History& history, const Artifact& artifact) {
  const Run& run = artifact.run;
  HistoryRun entry{.suite = std::string(kProjectSuite),
                   .kind = SuiteKind::project,
                   .startedAt = run.startedAt,
                   .environment = describeEnvironment(),
                   .measurements = {measurementOfBuild(run)}};
  entry.environment.toolchain = run.toolchain;
  entry.environment.branch = run.branch;
  entry.environment.commit = run.commit;
  entry.environment.dirty = run.dirty;
  for (const BenchmarkResult& benchmark : run.benchmarks) {
    entry.measurements.push_back(measurementOfBenchmark(benchmark));
  }
  addWithRun(history, entry, run, artifact.evidence);
  return entry.id;
}

void storeProjectRun(const GlobalOptions& global, const Artifact& artifact,
                     const fs::path& artifactFile) {
  const std::string file = fs::proximate(artifactFile);
  int64_t id = 0;
  // A run of only some modules would read as a gain.
  if (artifact.run.modulesLeftOut == 0 &&
      tryToStore([&] { id = addProjectRun(*openOrCreateHistory(global), artifact); })) {
    note(fmt::format("Stored as run {}, with its artifact at {}", id, file));
  } else {
    note("Its artifact is at " + file);
  }
}

std::optional<Artifact> findProjectRun(const GlobalOptions& global, std::string_view reference) {
  const std::optional<HistoryId> id = parseHistoryId(reference);
  const std::unique_ptr<History> history = id ? openHistoryIfAny(global) : nullptr;
  const std::optional<HistoryRun> entry = history ? history->find(*id) : std::nullopt;
  if (!entry) return std::nullopt;
  if (entry->kind != SuiteKind::project) {
    throw InputError(fmt::format("{0} is a {1} run, not a project run: see `benchwarmer show {0}`",
                                 reference, nameOf(entry->kind)));
  }
  if (std::optional<Artifact> artifact = artifactStoredWith(*history, entry->id)) return artifact;
  throw InputError(fmt::format(
      "`clean --history` has left only the totals of run {0}: see `benchwarmer show {0}`",
      reference));
}

}  // namespace benchwarmer
