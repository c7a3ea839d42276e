#pragma once

#include <vector>

#include "analysis/comparison/judges.hpp"

namespace benchwarmer {

// What is worth the price of reruns, given what heartbeats and imports have shown already.
std::vector<Suspect> suspectsAmong(const PairedRuns& runs, const Machines& machines,
                                   const Findings& findings);

}  // namespace benchwarmer
