#pragma once

#include <vector>

#include "analysis/graph/longest_path.hpp"
#include "analysis/model/run.hpp"

// What Lake rebuilds when one module's interface changes. Under the module system a private import
// hides that change from the importer's own importers, unless they use `meta` or `all`.
namespace benchwarmer {

struct EditCost {
  const Module* module = nullptr;  // Points into the run.
  int rebuiltModules = 0;          // When this module is edited; itself included.
  double rebuildSeconds = 0;       // The sum of their times.
  double meanShare = 0;  // This module's part of the mean rebuild, if all are edited equally often.
};

struct RebuildAnalysis {
  std::vector<EditCost> costs;  // In the order of the run's modules.
  BuildPath path;               // The longest that one edit can set off. It starts at that edit.
};

// Takes three bits for each pair of modules.
RebuildAnalysis analyseRebuilds(const Run& run);

}  // namespace benchwarmer
