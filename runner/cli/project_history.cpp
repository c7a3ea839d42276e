#include "runner/cli/project_history.hpp"

#include <fmt/format.h>

#include "analysis/graph/totals.hpp"
#include "analysis/support/error.hpp"
#include "runner/cli/history_access.hpp"
#include "runner/experiments/environment.hpp"
#include "storage/archive/artifact.hpp"
#include "storage/system/files.hpp"

namespace benchwarmer {
namespace {

Measurement measurementOfBuild(const Run& run) {
  const Totals totals = totalsOf(run);
  Measurement build{.error = run.failure};
  addSample(build, kHeartbeats, "", totals.heartbeats);
  addSample(build, "build_time", "s", totals.wallSeconds);
  addSample(build, "longest_path", "s", totals.longestPathSeconds);
  addSample(build, kCpuTime, "s", totals.cpuSeconds);
  addSample(build, kPeakMemory, "B", totals.peakMemoryBytes);
  addSample(build, "olean_size", "B", totals.oleanBytes);
  if (build.series.empty() && build.error.empty()) build.error = "measured no module";
  return build;
}

Measurement measurementOfBenchmark(const BenchmarkResult& benchmark) {
  Measurement measurement{.configuration = {{"benchmark", benchmark.name}},
                          .error = benchmark.error};
  for (const double seconds : benchmark.seconds) addSample(measurement, kWallTime, "s", seconds);
  for (const auto& [name, value] : benchmark.metrics) addSample(measurement, name, "", value);
  return measurement;
}

}  // namespace

std::string storeProjectRun(const Context& context, const Artifact& artifact) {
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
  const TemporaryDirectory scratch;
  const fs::path archive = scratch.path() / "run.tar.gz";
  writeArtifact(archive, toArtifactFiles(run, artifact.evidence));
  openOrCreateHistory(context)->add(entry, readFile(archive));
  return std::to_string(entry.id);
}

std::optional<Artifact> findProjectRun(const Context& context, std::string_view reference) {
  const std::optional<HistoryId> id = parseHistoryId(reference);
  const std::unique_ptr<History> history = id ? openHistoryIfAny(context) : nullptr;
  const std::optional<HistoryRun> entry = history ? history->find(*id) : std::nullopt;
  if (!entry) return std::nullopt;
  if (entry->kind != SuiteKind::project) {
    throw InputError(fmt::format("{0} is a {1} run, not a project run: see `benchwarmer show {0}`",
                                 reference, nameOf(entry->kind)));
  }
  const TemporaryDirectory scratch;
  const fs::path archive = scratch.path() / "run.tar.gz";
  writeFile(archive, history->artifactOf(entry->id));
  return readArtifact(archive);
}

}  // namespace benchwarmer
