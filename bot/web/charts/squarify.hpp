#pragma once

#include <vector>

namespace benchwarmer::web {

struct Box {
  double x = 0;
  double y = 0;
  double width = 0;
  double height = 0;
};

// Divides `space` into boxes that are as square as they can be, with areas in proportion to the
// weights. Weights must be positive, and do best from largest to smallest.
std::vector<Box> squarify(const std::vector<double>& weights, Box space);

}  // namespace benchwarmer::web
