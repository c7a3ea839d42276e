#pragma once

#include <string_view>
#include <vector>

namespace benchwarmer::web {

// Lines count from 1. A side that lacks the line has 0.
struct LinePair {
  int base = 0;
  int head = 0;

  bool operator==(const LinePair&) const = default;
};

// Every line of both sides, in order, as a diff shows them. It is the patience diff: lines that
// occur once on each side are matched first, which suits source code and takes time n log n.
std::vector<LinePair> pairLines(const std::vector<std::string_view>& base,
                                const std::vector<std::string_view>& head);

}  // namespace benchwarmer::web
