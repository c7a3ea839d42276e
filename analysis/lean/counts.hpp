#pragma once

#include <string_view>
#include <vector>

#include "analysis/lean/attribution.hpp"

// Reads Lean's diagnostics: how often it tried, instantiated or unfolded each constant.
namespace benchwarmer::lean {

// `output` is that of `lean --json`, and `breakdowns` are those of `breakdownsOf(profile)`.
void addCounts(std::vector<Breakdown>& breakdowns, const AttributedProfile& profile,
               std::string_view output);

}  // namespace benchwarmer::lean
