#pragma once

#include <map>
#include <string>
#include <vector>

#include "analysis/comparison/comparison.hpp"
#include "analysis/comparison/judges.hpp"

namespace benchwarmer {

// Null if the run has no such trace.
const DeepTrace* findTrace(const Evidence& evidence, std::string_view module, Clock clock);

// Fills in the cause of a regression, if the head holds a trace of it.
void explain(const Evidence& evidence, Finding& finding);

// Fills in `afterEditTo` wherever exactly one edited module lies upstream.
void nameEditsUpstream(const Run& head, const ImportGraph& graph,
                       const std::vector<ModulePair>& pairs, Findings& findings);

}  // namespace benchwarmer
