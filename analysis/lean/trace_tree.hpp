#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "analysis/lean/attribution.hpp"

namespace benchwarmer::lean {

struct TraceStep {
  int depth = 0;  // 0 for a declaration.
  std::string text;
  int line = 0;  // 0 if unknown.
  double cost = 0;
};

struct TraceTree {
  std::vector<TraceStep> steps;  // In preorder, the dearest of siblings first.
  std::map<std::string, double> activities;
  std::vector<ConstantCount> constants;  // The largest count first.
  double total = 0;                      // Of the chosen declarations, shown or not.
  double fileTotal = 0;                  // Of all that was traced.
};

// A profile as its author thinks of it: declarations, their tactics, and what those call. Steps
// under `threshold` (by default a fiftieth of the total) are left out, as are those that only hold
// others. A `declaration` keeps only that one; it throws InputError unless exactly one matches.
TraceTree buildTraceTree(const AttributedProfile& profile, const std::vector<Breakdown>& breakdowns,
                         const std::string& declaration, std::optional<double> threshold);

}  // namespace benchwarmer::lean
