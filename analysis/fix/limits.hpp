#pragma once

#include <vector>

#include "analysis/fix/proposal.hpp"
#include "analysis/fix/source_text.hpp"

namespace benchwarmer::fix {

// Removes or lowers each raised `maxHeartbeats` and `synthInstance.maxHeartbeats` that leaves more
// than twice the room that its declarations need. `projectLimit` is the lakefile's.
std::vector<Proposal> proposeLimits(const Module& module, const SourceText& source,
                                    double projectLimit);

}  // namespace benchwarmer::fix
