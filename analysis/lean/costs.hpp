#pragma once

#include <string>
#include <vector>

#include "analysis/lean/attribution.hpp"

namespace benchwarmer::lean {

// Fills in the module's heartbeats and declarations from a profile taken in heartbeats.
// Their seconds are estimated from the module's CPU time, so that must be there.
void addHeartbeats(Module& module, const AttributedProfile& profile);

// Marks the declarations that stand on those lines.
void markSorries(Module& module, const std::vector<int>& lines);

// One for each declaration, and one with an empty name for the remainder.
std::vector<Breakdown> breakdownsOf(const AttributedProfile& profile);

// Replaces estimated seconds with those of a trace.
void addMeasuredSeconds(Module& module, const std::vector<Breakdown>& breakdowns);

}  // namespace benchwarmer::lean
