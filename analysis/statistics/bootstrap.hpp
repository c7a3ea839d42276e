#pragma once

#include <span>

// 95% percentile bootstrap intervals. The seed is fixed: the same samples, in any order, always
// give the same interval. Each set must hold at least one sample.
namespace benchwarmer {

struct Interval {
  double low = 0;
  double high = 0;

  bool operator==(const Interval&) const = default;
};

Interval bootstrapMedian(std::span<const double> samples);

// Of the relative change from the base's median to the head's.
Interval bootstrapChange(std::span<const double> base, std::span<const double> head);

}  // namespace benchwarmer
