#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "analysis/comparison/comparison.hpp"

namespace benchwarmer {
namespace {

// Heartbeats repeat to a part in ten thousand, so even a budget of nothing must allow that.
constexpr double kLeastGrowth = 1e-4;

double growthOfTotal(const Comparison& comparison) {
  const double base = comparison.baseTotals[comparison.costMetric].value_or(0);
  return relativeChange(base, comparison.costMetric == Metric::heartbeats
                                  ? comparison.headTotals.heartbeats.value_or(0)
                                  : base + comparison.buildSecondsChange);
}

std::string asPercentage(double share) {
  if (!std::isfinite(share)) return "more than 100%";
  return fmt::format("{:g}%", std::round(share * 1e4) / 100);
}

}  // namespace

double Thresholds::floorFor(double projectHeartbeats) const {
  constexpr double kShareOfProject = 0.001;
  const double least = rowOf(Metric::heartbeats).leastChange;
  return floor.value_or(std::clamp(projectHeartbeats * kShareOfProject, least, 10 * least));
}

bool Thresholds::passedBy(double base, double head) const {
  const double change = std::abs(head - base);
  return change > 0 && change >= floorFor(0) && change >= base * relative;
}

std::string whyGateFails(const Comparison& comparison, const Gate& gate) {
  if (!gate.isSet()) return "";
  double largest = 0;
  for (const Finding& finding : comparison.regressions) largest = std::max(largest, finding.size());
  if (gate.regression && largest > 0 && largest >= *gate.regression) {
    return fmt::format("There is a regression of {}, and the gate is at {}.", asPercentage(largest),
                       asPercentage(*gate.regression));
  }
  if (!comparison.gaps.empty()) {
    return fmt::format("Not everything was measured: {}.", comparison.gaps.front().summary);
  }
  if (gate.budget && comparison.head->modulesLeftOut > 0) {
    return "The budget is a share of the whole project, and only the modules that the change "
           "reaches were measured.";
  }
  const double growth = growthOfTotal(comparison);
  if (gate.budget && growth >= std::max(*gate.budget, kLeastGrowth)) {
    return fmt::format("The project's total grew by {}, and the budget is {}.",
                       asPercentage(growth), asPercentage(*gate.budget));
  }
  return "";
}

}  // namespace benchwarmer
