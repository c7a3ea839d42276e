#pragma once

#include <deque>
#include <vector>

#include "analysis/comparison/pairing.hpp"

// The ways in which a change comes to be believed. docs/verdicts.md gives the reasons for each
// rule. Each appends changes in both directions.
namespace benchwarmer {

using Findings = std::deque<Finding>;

void judgeHeartbeats(const std::vector<ModulePair>& pairs, const Thresholds& thresholds,
                     Findings& findings);

// Replaces the findings on whole modules that a spread accounts for.
void judgeSpreads(const Run& head, const ImportGraph& graph, const std::vector<ModulePair>& pairs,
                  const Thresholds& thresholds, Findings& findings);

// Time and memory, from the evidence in the head. Leaves alone what heartbeats have explained.
void judgeReruns(const Evidence& evidence, const std::vector<ModulePair>& pairs,
                 Findings& findings);
void judgeBenchmarks(const Run& head, const Evidence& evidence, Findings& findings);

// For classic runs, which have one sample of seconds and nothing else.
void judgeSingleTimes(const std::vector<ModulePair>& pairs, Findings& findings);

}  // namespace benchwarmer
