#pragma once

#include <vector>

#include "analysis/graph/longest_path.hpp"
#include "analysis/model/run.hpp"

// What Lake rebuilds when one module's interface changes. Under the module system a private import
// hides that change from the importer's own importers, unless they use `meta` or `all`.
namespace benchwarmer {

struct EditCost {
  const Module* module = nullptr;  // Points into the run.
  int rebuiltModules = 0;          // When it is edited; itself included. 0 if it is no Lean module.
  double rebuildSeconds = 0;       // The sum of their times, with compiling C and linking.
  double meanShare = 0;  // This module's part of the mean rebuild, if all are edited equally often.
};

struct RebuildAnalysis {
  std::vector<EditCost> costs;  // In the order of the run's modules.
  BuildPath path;               // The longest that one edit can set off. It starts at that edit.
};

// Exact. Memory is linear, and it passes over the graph once for each 512 modules.
RebuildAnalysis analyseRebuilds(const Run& run);

}  // namespace benchwarmer
