#pragma once

#include <vector>

#include "analysis/model/run.hpp"

namespace benchwarmer {

// The imports among a run's own modules, which are known by their index in `Run::modules`.
struct ImportGraph {
  struct Edge {
    size_t module = 0;
    const Import* import = nullptr;  // Points into the run.
  };
  std::vector<std::vector<Edge>> imports;
  std::vector<std::vector<size_t>> importers;
  std::vector<size_t> order;  // Each module comes after all that it imports.
};

// Throws InputError for an import cycle.
ImportGraph importGraphOf(const Run& run);

// The module and all that import it, at any distance.
std::vector<size_t> downstreamOf(const ImportGraph& graph, size_t module);

}  // namespace benchwarmer
