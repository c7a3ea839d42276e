#pragma once

#include <cmath>

namespace benchwarmer {

// 0.05 for a rise of 5%. Infinite if only the base is zero.
inline double relativeChange(double base, double head) {
  return base == head ? 0 : (head - base) / std::abs(base);
}

}  // namespace benchwarmer
