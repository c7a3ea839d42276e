#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace benchwarmer {

struct ChangePoint {
  size_t index = 0;   // Of the first value at the new level.
  double before = 0;  // The medians of the stretches on either side.
  double after = 0;

  bool operator==(const ChangePoint&) const = default;
};

// Where a series moves to a new level, in order: by more than its own noise explains, and by at
// least `minimumChange` of the old level. One stray value is not a level, unless it is the last
// and lies that far beyond every value of the level before it. Takes O(n log n).
std::vector<ChangePoint> findChangePoints(std::span<const double> series,
                                          double minimumChange = 0.02);

// The same for a series that has no noise, such as heartbeats: every step of that size.
std::vector<ChangePoint> findSteps(std::span<const double> series, double minimumChange = 0.02);

}  // namespace benchwarmer
