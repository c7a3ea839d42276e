#pragma once

#include <optional>
#include <string_view>

namespace benchwarmer {

inline constexpr double kDefaultResultTolerance = 1e-9;

struct ResultCheck {
  bool agrees = false;
  std::optional<double> relativeError;  // For numbers, and for arrays of them with one shape.
};

// Both are JSON, or empty for no result. The error is |head - base| / |base|, with the Euclidean
// norm for arrays. All else must be equal, though the order of an object's members is free.
ResultCheck checkResults(std::string_view base, std::string_view head,
                         double tolerance = kDefaultResultTolerance);

}  // namespace benchwarmer
