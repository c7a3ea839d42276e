#pragma once

#include <string_view>
#include <vector>

#include "analysis/comparison/causes.hpp"

namespace benchwarmer {

// How often Lean used a constant in some traced work, on both sides.
struct CountChange {
  ConstantCount head;  // Its count is 0 if only the base used it.
  double baseCount = 0;
  double baseApplied = 0;

  double growth() const { return head.count - baseCount; }
};

// The largest growth first.
std::vector<CountChange> countChangesIn(const TracedWork& traced);

// Whether Lean made it for its own purposes, as it does recursors and matchers. They lead most
// counts of unfolding, and tell an author nothing.
bool isMachinery(const ConstantCount& constant);

// The constant that best shows what grew within an activity. Null if none grew by much.
const CountChange* constantThatGrew(const std::vector<CountChange>& changes,
                                    std::string_view activity, const Run& head);

// Where the project defines the constant. The path is empty if it does not.
SourceRange rangeOfConstant(const Run& run, const ConstantCount& constant);

}  // namespace benchwarmer
