#pragma once

#include <string>
#include <vector>

#include "analysis/comparison/paired_runs.hpp"

namespace benchwarmer {

inline constexpr double kWorryingLimitShare = 0.5;

// The edited Lean files that no measured target builds.
struct UnbuiltEdits {
  std::vector<std::string>
      tests;  // That come with a measured edit. Most do, so they are no notice.
  std::vector<std::string> others;
};

UnbuiltEdits unbuiltEditsIn(const PairedRuns& runs);

// By kind, and the largest of each kind first.
std::vector<Notice> noticesOn(const PairedRuns& runs, double projectHeartbeats,
                              double newCodeHeartbeats);

}  // namespace benchwarmer
