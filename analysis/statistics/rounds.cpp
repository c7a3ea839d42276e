#include "analysis/statistics/rounds.hpp"

#include <algorithm>

namespace benchwarmer {
namespace {

constexpr size_t kRoundsBeforeGivingUp = 9;
constexpr size_t kRoundsOnBusyMachine = 3;
constexpr double kLeastBenchmarkSeconds = 0.005;

struct JudgedMetric {
  Shift shift = Shift::tooFew;
  ConfirmedChange best;

  bool mayHaveRisen() const { return isOpen(shift) && best.head >= best.base; }
};

std::vector<double> samplesOfMetric(const std::vector<Usage>& usages, Metric metric) {
  std::vector<double> samples;
  samples.reserve(usages.size());
  for (const Usage& usage : usages) samples.push_back(usage.figures()[metric].value_or(0));
  return samples;
}

JudgedMetric judgeMetric(const Rerun& rerun, Metric metric) {
  const std::vector<double> base = samplesOfMetric(rerun.base, metric);
  const std::vector<double> head = samplesOfMetric(rerun.head, metric);
  if (base.empty() || head.empty()) return {};
  return {judgeShift(base, head, unattendedStandard(rowOf(metric).leastChange)),
          {metric, std::ranges::min(base), std::ranges::min(head)}};
}

// Of CPU time and wall time, the one that a reviewer most needs to hear of.
JudgedMetric judgeTime(const Rerun& rerun) {
  const auto urgency = [](const JudgedMetric& time) {
    if (time.shift == Shift::rose) return 4;
    if (time.mayHaveRisen()) return 3;
    if (time.shift == Shift::fell) return 2;
    return isOpen(time.shift) ? 1 : 0;
  };
  return std::ranges::max(judgeMetric(rerun, Metric::cpuSeconds),
                          judgeMetric(rerun, Metric::wallSeconds), {}, urgency);
}

std::vector<JudgedMetric> judgeTimeAndMemory(const Rerun& rerun) {
  return {judgeTime(rerun), judgeMetric(rerun, Metric::peakMemoryBytes)};
}

}  // namespace

bool baseMayHideALoss(const Rerun& rerun) {
  if (rerun.base.size() >= kRoundsOnBusyMachine) return false;
  const Standard standard = unattendedStandard(rowOf(Metric::wallSeconds).leastChange);
  return std::ranges::all_of(rerun.base, [&](const Usage& usage) {
    return usage.wallSeconds - usage.cpuSeconds >= standard.leastChangeOf(usage.wallSeconds);
  });
}

std::vector<ConfirmedChange> confirmedChanges(const Rerun& rerun) {
  std::vector<ConfirmedChange> changes;
  for (const JudgedMetric& judged : judgeTimeAndMemory(rerun)) {
    if (judged.shift == Shift::rose || judged.shift == Shift::fell) changes.push_back(judged.best);
  }
  return changes;
}

bool isUnsettled(const Rerun& rerun) {
  return std::ranges::any_of(judgeTimeAndMemory(rerun), &JudgedMetric::mayHaveRisen);
}

bool wantsAnotherRound(const Rerun& rerun) {
  const std::vector<JudgedMetric> all = judgeTimeAndMemory(rerun);
  return rerun.head.size() < kRoundsBeforeGivingUp &&
         std::ranges::count(all, Shift::rose, &JudgedMetric::shift) == 0 &&
         (std::ranges::any_of(all, isOpen, &JudgedMetric::shift) || baseMayHideALoss(rerun));
}

Shift judgeBenchmark(std::span<const double> base, std::span<const double> head) {
  return judgeShift(base, head, unattendedStandard(kLeastBenchmarkSeconds));
}

bool wantsAnotherRound(std::span<const double> base, std::span<const double> head) {
  return head.size() < kRoundsBeforeGivingUp && isOpen(judgeBenchmark(base, head));
}

}  // namespace benchwarmer
