#include "analysis/comparison/timing.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "analysis/model/import_graph.hpp"
#include "analysis/statistics/significance.hpp"
#include "analysis/statistics/summary.hpp"

namespace benchwarmer {
namespace {

constexpr double kLeastTimeChange = 0.1;
constexpr double kSignificance = 0.01;
constexpr size_t kMostRounds = 9;
constexpr double kSuspicionBeyondHeartbeats = 3;

double valueOf(const Usage& usage, Metric metric) {
  return metric == Metric::cpuSeconds    ? usage.cpuSeconds
         : metric == Metric::wallSeconds ? usage.wallSeconds
                                         : usage.peakMemoryBytes;
}

Usage usageOf(const Module& module) {
  return {module.wallSeconds.value_or(0), module.cpuSeconds.value_or(0),
          module.peakMemoryBytes.value_or(0)};
}

// How far the module's first measurement lies from what the base and the heartbeats would have it
// be, in units of the least change of interest.
double suspicionOf(const ModuleChange& change, double machineSpeed) {
  const double before = change.base->heartbeats.value_or(0);
  const double work = before > 0 ? change.head->heartbeats.value_or(before) / before : 1;
  double suspicion = 0;
  for (const Metric metric : kRerunMetrics) {
    const double scale = metric == Metric::peakMemoryBytes ? 1 : machineSpeed;
    const double expected = valueOf(usageOf(*change.base), metric) * scale;
    const double measured = valueOf(usageOf(*change.head), metric);
    const double explicable = metric == Metric::peakMemoryBytes ? expected : expected * work;
    const double difference =
        std::abs(measured - std::clamp(measured, std::min(expected, explicable),
                                       std::max(expected, explicable)));
    const double least = std::max(floorOf(metric), expected * kLeastTimeChange);
    // In a parallel build, wall time varies about three times as much as CPU time.
    const double leeway = metric == Metric::wallSeconds ? 3 : 1;
    suspicion = std::max(suspicion, difference / least / leeway);
  }
  return suspicion;
}

// Those on both sides that the change can have reached, and that have a measurement of their own.
std::vector<ModuleChange> affectedModules(const Comparison& comparison) {
  const Run& base = *comparison.base;
  const Run& head = *comparison.head;
  const bool bumped = !builtAlike(base, head);
  const ImportGraph graph = importGraphOf(head);
  std::vector<bool> reached(head.modules.size());
  std::vector<ModuleChange> affected;
  for (const size_t index : graph.order) {
    const Module& module = head.modules[index];
    const Module* before = findModule(base, module.name);
    const bool edited = before == nullptr || before->sourceHash != module.sourceHash;
    reached[index] = bumped || edited ||
                     std::ranges::any_of(graph.imports[index],
                                         [&](const auto& edge) { return reached[edge.module]; });
    if (reached[index] && before != nullptr && before->wallSeconds != module.wallSeconds) {
      affected.push_back({before, &module, edited});
    }
  }
  return affected;
}

// Starting Lean is the same work on both sides, so its time tells how the machines compare.
double machineSpeedOf(const std::vector<ModuleChange>& changes) {
  std::vector<double> ratios;
  for (const ModuleChange& change : changes) {
    const double before = startupSeconds(*change.base);
    if (before > 0) ratios.push_back(startupSeconds(*change.head) / before);
  }
  return ratios.empty() ? 1 : median(ratios);
}

}  // namespace

double floorOf(Metric metric) {
  return metric == Metric::peakMemoryBytes ? 50e6 : 0.25;
}

SampleVerdict judgeSamples(std::vector<double> base, std::vector<double> head, double floor) {
  if (base.empty() || head.empty()) return SampleVerdict::unsettled;
  // Noise only ever adds time, so the best sample of each side is the nearest to the truth.
  const double least = std::max(floor, std::ranges::min(base) * kLeastTimeChange);
  if (std::ranges::min(head) < std::ranges::min(base)) std::swap(base, head);
  const double lower = std::ranges::min(base);
  const double upper = std::ranges::min(head);
  if (upper - lower < least) return SampleVerdict::same;
  const double noise = (median(base) - lower) + (median(head) - upper);
  for (double& sample : base) sample += std::max(least / 2, noise);
  const bool clear = median(head) > median(base) && rankTest(base, head) <= kSignificance;
  return clear ? SampleVerdict::changed : SampleVerdict::unsettled;
}

std::vector<double> samplesOf(const std::vector<Usage>& usages, Metric metric) {
  std::vector<double> samples;
  samples.reserve(usages.size());
  for (const Usage& usage : usages) samples.push_back(valueOf(usage, metric));
  return samples;
}

SampleVerdict judgeRerun(const Rerun& rerun, Metric metric) {
  return judgeSamples(samplesOf(rerun.base, metric), samplesOf(rerun.head, metric),
                      floorOf(metric));
}

bool needsAnotherRound(const Rerun& rerun) {
  SampleVerdict strongest = SampleVerdict::same;
  for (const Metric metric : kRerunMetrics) {
    strongest = std::max(strongest, judgeRerun(rerun, metric));
  }
  return strongest == SampleVerdict::unsettled && rerun.head.size() < kMostRounds;
}

bool confirmsRise(const Rerun& rerun) {
  return std::ranges::any_of(kRerunMetrics, [&](Metric metric) {
    return judgeRerun(rerun, metric) == SampleVerdict::changed &&
           median(samplesOf(rerun.head, metric)) > median(samplesOf(rerun.base, metric));
  });
}

std::vector<std::string> modulesToRerun(const Comparison& comparison) {
  std::set<std::string_view> explained;
  for (const Finding& finding : comparison.regressions) {
    if (finding.scope != Finding::Scope::spread) explained.insert(finding.where.module);
  }
  const std::vector<ModuleChange> candidates = affectedModules(comparison);
  const double machineSpeed = machineSpeedOf(candidates);
  std::vector<std::tuple<bool, double, std::string>> ranked;
  for (const ModuleChange& change : candidates) {
    const double suspicion = std::min(suspicionOf(change, machineSpeed), suspicionOf(change, 1));
    // An edited module is always tried once, since noise in the base could hide its slowdown.
    // One that heartbeats have flagged is tried only if they fall far short of explaining its time.
    const bool worthTrying = explained.contains(change.head->name)
                                 ? suspicion >= kSuspicionBeyondHeartbeats
                                 : change.edited || suspicion >= 1;
    if (worthTrying) ranked.emplace_back(change.edited, suspicion, change.head->name);
  }
  std::ranges::sort(ranked, std::greater());
  std::vector<std::string> names;
  names.reserve(ranked.size());
  for (auto& entry : ranked) names.push_back(std::move(std::get<std::string>(entry)));
  return names;
}

}  // namespace benchwarmer
