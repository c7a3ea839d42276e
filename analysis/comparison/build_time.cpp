#include "analysis/comparison/build_time.hpp"

#include <algorithm>
#include <numeric>

namespace benchwarmer {
namespace {

// The time that a change in heartbeats stands for, at the pace of the side with more of them.
double secondsOfHeartbeatChange(const Module& base, const Module& head) {
  if (!base.heartbeats || !head.heartbeats || *base.heartbeats == *head.heartbeats) return 0;
  const Module& larger = *head.heartbeats > *base.heartbeats ? head : base;
  const double working = larger.wallSeconds.value_or(0) * workingShareOf(larger);
  return working * (*head.heartbeats - *base.heartbeats) / *larger.heartbeats;
}

}  // namespace

void estimateBuildTimeChanges(Comparison& comparison, const ImportGraph& headGraph) {
  const Run& base = *comparison.base;
  const Run& head = *comparison.head;
  std::map<std::string_view, double> changes;
  for (const auto* findings : {&comparison.regressions, &comparison.improvements}) {
    for (const Finding& finding : *findings) {
      if (finding.metric != Metric::wallSeconds && finding.metric != Metric::cpuSeconds) continue;
      changes[finding.where.module] = finding.head - finding.base;
    }
  }
  std::vector<double> steady;
  for (const Module& module : head.modules) {
    const Module* before = findModule(base, module.name);
    const double change = before == nullptr ? module.wallSeconds.value_or(0)
                                            : secondsOfHeartbeatChange(*before, module);
    const double believed = changes.emplace(module.name, change).first->second;
    steady.push_back(std::max((before ? before->wallSeconds.value_or(0) : 0) + believed, 0.0));
  }
  comparison.buildSecondsChange = std::accumulate(steady.begin(), steady.end(), 0.0) -
                                  comparison.baseTotals.wallSeconds.value_or(0);

  const BuildPath path = longestPath(head, headGraph, steady);
  if (path.steps.empty() || comparison.basePath.steps.empty()) return;
  comparison.pathSecondsChange = path.seconds - comparison.basePath.seconds;
  const double direction = comparison.pathSecondsChange < 0 ? -1 : 1;
  double largest = 0;
  for (const PathStep& step : (direction < 0 ? comparison.basePath : path).steps) {
    const double change = changes[step.module] * direction;
    if (change <= largest) continue;
    largest = change;
    comparison.pathChangedAt = step.module;
  }
  // A classic run's path was picked by noisy times, so a different pick alone means nothing.
  if (comparison.costMetric != Metric::heartbeats && largest == 0) comparison.pathSecondsChange = 0;
}

}  // namespace benchwarmer
