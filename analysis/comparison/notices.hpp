#pragma once

#include <vector>

#include "analysis/comparison/paired_runs.hpp"

namespace benchwarmer {

inline constexpr double kWorryingLimitShare = 0.5;

// By kind, and the largest of each kind first.
std::vector<Notice> noticesOn(const PairedRuns& runs, double projectHeartbeats,
                              double newCodeHeartbeats);

}  // namespace benchwarmer
