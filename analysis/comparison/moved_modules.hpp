#pragma once

#include <vector>

#include "analysis/comparison/paired_runs.hpp"

namespace benchwarmer {

// For each of the head's modules, the base's module that it continues: the one of its name, or else
// a removed one that had the same source or most of the same declarations. Null if it is new.
std::vector<const Module*> predecessorsOf(const PairedRuns& runs);

}  // namespace benchwarmer
