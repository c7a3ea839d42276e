#include "runner/experiments/declared_benchmarks.hpp"

#include "analysis/statistics/rounds.hpp"
#include "analysis/statistics/summary.hpp"
#include "runner/experiments/sampling.hpp"

namespace benchwarmer {
namespace {

// The head comes first.
bool isStillOpen(const std::vector<Sampled>& sides) {
  if (sides.size() < 2 || sides[0].exitCode != 0 || sides[1].exitCode != 0) return false;
  return wantsAnotherRound(findSeries(sides[1].measurement, kWallTime)->samples,
                           findSeries(sides[0].measurement, kWallTime)->samples);
}

void runDeclaredBenchmark(const BenchmarkConfig& benchmark, const std::filesystem::path& head,
                          const std::optional<std::filesystem::path>& base,
                          DeclaredResults& results) {
  std::vector<Subject> subjects{{{}, {benchmark.command, head}}};
  if (base) subjects.push_back({{{"side", "base"}}, {benchmark.command, *base}});
  const std::vector<Sampled> sampled =
      takeSamples(subjects, {.title = "Benchmark " + benchmark.name,
                             .warmup = benchmark.warmup,
                             .samples = benchmark.samples,
                             .wantsMore = isStillOpen});
  const MeasuredConfiguration& measured = sampled.front().measurement;
  BenchmarkResult& result =
      results.head.emplace_back(BenchmarkResult{.name = benchmark.name, .error = measured.error});
  if (!result.error.empty()) return;
  for (const Series& series : measured.series) {
    if (series.metric == kWallTime) {
      result.seconds = series.samples;
    } else if (series.metric != kCpuTime && series.metric != kPeakMemory) {
      result.metrics.emplace(series.metric, median(series.samples));
    }
  }
  if (base && sampled.back().measurement.error.empty()) {
    results.baseSeconds[benchmark.name] =
        findSeries(sampled.back().measurement, kWallTime)->samples;
  }
}

}  // namespace

DeclaredResults runDeclaredBenchmarks(const std::vector<BenchmarkConfig>& benchmarks,
                                      const std::filesystem::path& head,
                                      const std::optional<std::filesystem::path>& base) {
  DeclaredResults results;
  for (const BenchmarkConfig& benchmark : benchmarks) {
    runDeclaredBenchmark(benchmark, head, base, results);
  }
  return results;
}

}  // namespace benchwarmer
