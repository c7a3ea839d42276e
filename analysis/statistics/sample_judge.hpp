#pragma once

#include <span>

#include "analysis/statistics/bootstrap.hpp"
#include "analysis/statistics/significance.hpp"

// The one judge of samples: of a module's reruns, of a declared benchmark, of stored measurements.
namespace benchwarmer {

// What it takes for a change to be believed.
struct Standard {
  double leastShare = 0;              // A change that is under either of these is of no interest.
  double leastAmount = 0;             // In the unit of the samples.
  double level = kSignificanceLevel;  // The largest p-value that counts.
  // Whether the gap between the two sides must also be larger than the noise within them.
  bool beyondNoise = false;

  double leastChangeOf(double base) const;
};

// For one experiment that someone set up and reads.
inline constexpr Standard kExperimentStandard;

// For costs that a job samples unasked, many at a time and until they settle, on a shared machine.
constexpr Standard unattendedStandard(double leastAmount) {
  return {.leastShare = 0.1, .leastAmount = leastAmount, .level = 0.01, .beyondNoise = true};
}

enum class Shift {
  none,       // Under the least change.
  unsettled,  // It may be noise.
  tooFew,     // No samples as few as these could have settled it.
  fell,
  rose,
};

Shift judgeShift(std::span<const double> base, std::span<const double> head,
                 const Standard& standard);

constexpr bool isOpen(Shift shift) {
  return shift == Shift::unsettled || shift == Shift::tooFew;
}

// An experiment's verdict, with the figures to show beside it.
struct SampleComparison {
  Shift shift = Shift::tooFew;
  double change = 0;  // Relative, of the median.
  Interval changeInterval;
  double pValue = 1;

  bool significant() const { return shift == Shift::rose || shift == Shift::fell; }
};

// Each set must hold at least one sample.
SampleComparison compareSamples(std::span<const double> base, std::span<const double> head);

}  // namespace benchwarmer
