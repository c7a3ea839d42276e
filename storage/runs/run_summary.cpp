#include "storage/runs/run_summary.hpp"

#include <algorithm>

#include "analysis/model/run_json.hpp"
#include "analysis/statistics/summary.hpp"

namespace benchwarmer {

std::string summarise(const Artifact& artifact, uintmax_t archiveBytes) {
  const Run& run = artifact.run;
  const Totals totals = totalsOf(run);
  json::Writer out;
  out.beginObject().field("classic", run.format == RunFormat::classic).field("method", run.method);
  out.field("full", std::ranges::count(run.modules, ModuleStatus::carried, &Module::status) == 0);
  out.field("partial", !run.failure.empty()).field("toolchain", run.toolchain);
  out.field("compared_with", artifact.evidence.base).field("archive_bytes", archiveBytes);
  out.field("modules", totals.modules).field("rebuilt_modules", totals.rebuiltModules);
  out.field("declarations", totals.declarations).field("reach_only", run.modulesLeftOut != 0);
  writeTotalFigures(out, totals);
  std::vector<std::string> uncounted;
  for (const Module& module : run.modules) {
    if (totals.heartbeats && !module.heartbeats && module.kind == StepKind::lean) {
      uncounted.push_back(module.name);
    }
  }
  std::vector<std::string> failed;
  out.field("uncounted_modules", uncounted).key("benchmark_seconds").beginObject();
  for (const BenchmarkResult& result : run.benchmarks) {
    if (result.error.empty() && !result.seconds.empty()) {
      out.field(result.name, median(result.seconds));
    } else {
      failed.push_back(result.name);
    }
  }
  return out.endObject().field("failed_benchmarks", failed).endObject().str();
}

void readSummary(json::View summary, StoredRun& run) {
  const auto count = [&](std::string_view key) { return static_cast<int>(summary[key].integer()); };
  run.format = summary["classic"].boolean() ? RunFormat::classic : RunFormat::native;
  run.method = count("method");
  run.full = summary["full"].boolean();
  run.partial = summary["partial"].boolean();
  run.reachOnly = summary["reach_only"].booleanOr(false);
  run.toolchain = summary["toolchain"].string();
  run.comparedWith = summary["compared_with"].string();
  run.archiveBytes = summary["archive_bytes"].integer();
  run.totals.modules = count("modules");
  run.totals.rebuiltModules = count("rebuilt_modules");
  run.totals.declarations = count("declarations");
  for (const MetricRow& row : kMetrics) {
    run.totals[row.metric] = summary[row.totalKey].optionalNumber();
  }
  for (const auto& [name, seconds] : summary["benchmark_seconds"].members()) {
    run.benchmarkSeconds.emplace(name, seconds.number());
  }
  for (const json::View name : summary["failed_benchmarks"].items()) {
    run.failedBenchmarks.push_back(name.string());
  }
  for (const json::View name : summary["uncounted_modules"].items()) {
    run.uncountedModules.push_back(name.string());
  }
}

}  // namespace benchwarmer
