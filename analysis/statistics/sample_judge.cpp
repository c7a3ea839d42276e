#include "analysis/statistics/sample_judge.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "analysis/statistics/relative_change.hpp"
#include "analysis/statistics/summary.hpp"

namespace benchwarmer {
namespace {

// Noise only ever adds to a cost, so the best sample is the nearest to the truth.
double noiseIn(std::span<const double> samples) {
  return median(samples) - std::ranges::min(samples);
}

}  // namespace

double Standard::leastChangeOf(double base) const {
  return std::max(leastAmount, std::abs(base) * leastShare);
}

Shift judgeShift(std::span<const double> base, std::span<const double> head,
                 const Standard& standard) {
  if (base.empty() || head.empty()) return Shift::tooFew;
  const double best = std::ranges::min(base);
  const double least = standard.leastChangeOf(best);
  if (std::abs(std::ranges::min(head) - best) < least) return Shift::none;
  if (leastPValue(base.size(), head.size()) > standard.level) return Shift::tooFew;

  const bool rose = median(head) > median(base);
  const std::span<const double> higher = rose ? head : base;
  const std::span<const double> lower = rose ? base : head;
  const double margin =
      std::max(least / 2, standard.beyondNoise ? noiseIn(base) + noiseIn(head) : 0.0);
  std::vector<double> raised(lower.begin(), lower.end());
  for (double& sample : raised) sample += margin;
  if (median(higher) <= median(raised) || rankTest(raised, higher) > standard.level) {
    return Shift::unsettled;
  }
  return rose ? Shift::rose : Shift::fell;
}

SampleComparison compareSamples(std::span<const double> base, std::span<const double> head) {
  return {.shift = judgeShift(base, head, kExperimentStandard),
          .change = relativeChange(median(base), median(head)),
          .changeInterval = bootstrapChange(base, head),
          .pValue = rankTest(base, head)};
}

}  // namespace benchwarmer
