#include "runner/experiments/declared_benchmarks.hpp"

#include "analysis/statistics/summary.hpp"
#include "runner/experiments/sampling.hpp"

namespace benchwarmer {
namespace {

BenchmarkResult runDeclaredBenchmark(const BenchmarkConfig& benchmark,
                                     const std::filesystem::path& head,
                                     const std::optional<std::filesystem::path>& base) {
  std::vector<Subject> subjects{{{}, {benchmark.command, head}}};
  if (base) subjects.push_back({{{"side", "base"}}, {benchmark.command, *base}});
  const std::vector<Sampled> sampled =
      takeSamples(subjects, {.title = "Benchmark " + benchmark.name,
                             .warmup = benchmark.warmup,
                             .samples = benchmark.samples});
  const Measurement& measured = sampled.front().measurement;
  BenchmarkResult result{.name = benchmark.name, .error = measured.error};
  if (!result.error.empty()) return result;
  for (const Series& series : measured.series) {
    if (series.metric == kWallTime) {
      result.seconds = series.samples;
    } else if (series.metric != kCpuTime && series.metric != kPeakMemory) {
      result.metrics.emplace(series.metric, median(series.samples));
    }
  }
  if (base && sampled.back().measurement.error.empty()) {
    result.baseSeconds = findSeries(sampled.back().measurement, kWallTime)->samples;
  }
  return result;
}

}  // namespace

std::vector<BenchmarkResult> runDeclaredBenchmarks(
    const std::vector<BenchmarkConfig>& benchmarks, const std::filesystem::path& head,
    const std::optional<std::filesystem::path>& base) {
  std::vector<BenchmarkResult> results;
  results.reserve(benchmarks.size());
  for (const BenchmarkConfig& benchmark : benchmarks) {
    results.push_back(runDeclaredBenchmark(benchmark, head, base));
  }
  return results;
}

}  // namespace benchwarmer
