#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "analysis/statistics/bootstrap.hpp"

// Samples must be finite, and there must be at least one.
namespace benchwarmer {

struct Summary {
  size_t count = 0;
  double minimum = 0;
  double median = 0;
  double mean = 0;
  double maximum = 0;
  double standardDeviation = 0;       // With n - 1 below the line; 0 for one sample.
  double mad = 0;                     // The median absolute deviation, not rescaled.
  double coefficientOfVariation = 0;  // 0 if the mean is.
  Interval medianInterval;
};

Summary summarise(std::span<const double> samples);

double median(std::span<const double> samples);

// An estimate of the standard deviation that a few wild samples do not move.
double robustDeviation(std::span<const double> samples);

// The indices of samples more than 3.5 robust deviations from the median (the modified z-score).
std::vector<size_t> findOutliers(std::span<const double> samples);

}  // namespace benchwarmer
