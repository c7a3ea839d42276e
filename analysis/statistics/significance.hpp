#pragma once

#include <span>

#include "analysis/statistics/bootstrap.hpp"

// Each set must hold at least one sample.
namespace benchwarmer {

inline constexpr double kSignificanceLevel = 0.05;

// The two-sided p-value of the Mann-Whitney rank test. It is exact, ties included, up to about 25
// samples a side; beyond that it is the normal approximation. The least value that it can give is
// 0.1 for 3 samples a side, 0.029 for 4, 0.008 for 5 and 0.002 for 6.
double rankTest(std::span<const double> base, std::span<const double> head);

struct SampleComparison {
  double baseMedian = 0;
  double headMedian = 0;
  double change = 0;  // Relative, of the median.
  Interval changeInterval;
  double pValue = 1;
  bool enoughSamples = false;  // If not, no outcome could have been significant.

  bool significant() const { return pValue <= kSignificanceLevel; }
};

SampleComparison compareSamples(std::span<const double> base, std::span<const double> head);

}  // namespace benchwarmer
