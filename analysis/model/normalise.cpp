#include "analysis/model/normalise.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_set>

#include "analysis/model/import_graph.hpp"
#include "analysis/support/error.hpp"
#include "analysis/support/text.hpp"

namespace benchwarmer {
namespace {

// Far above any real figure, and low enough that sums and squares stay finite.
constexpr double kLargestFigure = 1e15;
constexpr size_t kMaxSamples = 1000;
constexpr size_t kMaxTraces = 10'000;

void checkFigure(std::optional<double> figure, std::string_view owner) {
  if (!figure || (*figure >= 0 && *figure <= kLargestFigure)) return;
  throw InputError(fmt::format("{} has the impossible figure {}", shorten(owner, 200), *figure));
}

void checkFigures(const std::map<std::string, double>& figures, std::string_view owner) {
  for (const auto& [name, figure] : figures) checkFigure(figure, owner);
}

void checkSampleCount(size_t count, std::string_view owner) {
  if (count <= kMaxSamples) return;
  throw LimitError(fmt::format("{} has over {} samples", shorten(owner, 200), kMaxSamples));
}

void checkModule(const Module& module) {
  if (module.name.empty()) throw InputError("a module has no name");
  for (const MetricRow& row : kMetrics) checkFigure(module[row.metric], module.name);
  checkFigures(module.linterHeartbeats, module.name);
  checkFigures(module.categorySeconds, module.name);
  std::unordered_set<std::string_view> names(module.declarations.size());
  for (const Declaration& declaration : module.declarations) {
    if (!names.insert(declaration.name).second) {
      throw InputError(fmt::format("{} lists {} twice", shorten(module.name, 200),
                                   shorten(declaration.name, 200)));
    }
    for (const double figure : {declaration.heartbeats.value_or(0), declaration.seconds.value_or(0),
                                declaration.kernelHeartbeats, declaration.largestTaskHeartbeats,
                                declaration.maxHeartbeats, static_cast<double>(declaration.line)}) {
      checkFigure(figure, declaration.name);
    }
  }
}

void checkSamples(const std::vector<double>& samples, std::string_view owner) {
  checkSampleCount(samples.size(), owner);
  for (const double sample : samples) checkFigure(sample, owner);
}

void checkEvidence(const Evidence& evidence) {
  if (evidence.traces.size() > kMaxTraces) {
    throw LimitError(fmt::format("the run has over {} traces", kMaxTraces));
  }
  for (const Rerun& rerun : evidence.reruns) {
    for (const auto* side : {&rerun.base, &rerun.head}) {
      checkSampleCount(side->size(), rerun.module);
      for (const Usage& usage : *side) {
        for (const double figure : {usage.wallSeconds, usage.cpuSeconds, usage.peakMemoryBytes}) {
          checkFigure(figure, rerun.module);
        }
      }
    }
  }
  for (const DeepTrace& trace : evidence.traces) {
    for (const auto* side : {&trace.base, &trace.head}) {
      for (const Breakdown& breakdown : *side) checkFigures(breakdown.activities, trace.module);
    }
  }
  for (const auto& [name, seconds] : evidence.baseBenchmarkSeconds) checkSamples(seconds, name);
}

}  // namespace

void normalise(Run& run) {
  std::ranges::sort(run.modules, {}, &Module::name);
  const auto repeated = std::ranges::adjacent_find(run.modules, {}, &Module::name);
  if (repeated != run.modules.end()) {
    throw InputError(fmt::format("the module {} is listed twice", shorten(repeated->name, 200)));
  }
  for (const Module& module : run.modules) {
    checkModule(module);
    if (module.status == ModuleStatus::failed && run.failure.empty()) {
      run.failure = module.name + " failed to build.";
    }
  }
  for (const BenchmarkResult& benchmark : run.benchmarks)
    checkSamples(benchmark.seconds, benchmark.name);
  importGraphOf(run);
}

void normalise(Artifact& artifact) {
  normalise(artifact.run);
  checkEvidence(artifact.evidence);
}

}  // namespace benchwarmer
