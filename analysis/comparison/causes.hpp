#pragma once

#include <map>
#include <string>
#include <vector>

#include "analysis/comparison/comparison.hpp"

namespace benchwarmer {

// Null if the run has no such trace.
const DeepTrace* findTrace(const Run& run, std::string_view module, Clock clock);

// Each declaration's sum. The empty name holds the work that belongs to none.
std::map<std::string, double> totalsByDeclaration(const std::vector<Breakdown>& breakdowns);

// Fills in the cause of a regression, if the head holds a trace of it.
void explain(const Run& head, Finding& finding);

}  // namespace benchwarmer
