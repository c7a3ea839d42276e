#pragma once

#include <cstddef>
#include <span>

// Each set must hold at least one sample.
namespace benchwarmer {

inline constexpr double kSignificanceLevel = 0.05;

// The two-sided p-value of the Mann-Whitney rank test. It is exact, ties included, up to about 25
// samples a side; beyond that it is the normal approximation. The least value that it can give is
// 0.1 for 3 samples a side, 0.029 for 4, 0.008 for 5 and 0.002 for 6.
double rankTest(std::span<const double> base, std::span<const double> head);

// What the test gives when sets of these sizes do not overlap.
double leastPValue(size_t baseSize, size_t headSize);

}  // namespace benchwarmer
