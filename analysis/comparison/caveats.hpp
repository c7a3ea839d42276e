#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/comparison/paired_runs.hpp"

// What a reader must know before trusting a comparison.
namespace benchwarmer {

// Why nothing at all follows from setting these two side by side.
std::optional<Gap> whyIncomparable(const Run& base, const Run& head);

// Partial runs, and modules that the change reached but that have no heartbeats.
std::vector<Gap> gapsInRuns(const PairedRuns& runs);

std::vector<std::string> caveatsFor(const PairedRuns& runs);

// Adds the gaps and caveats that are left by the reruns and benchmarks, or by their absence.
void noteWhatEvidenceLeavesOpen(Comparison& comparison);

}  // namespace benchwarmer
