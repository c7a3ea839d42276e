#pragma once

#include <string>
#include <vector>

#include "analysis/model/import_graph.hpp"
#include "analysis/model/run.hpp"

namespace benchwarmer {

struct PathStep {
  std::string module;
  double seconds = 0;
};

// A chain of modules, each importing the one before.
struct BuildPath {
  std::vector<PathStep> steps;
  double seconds = 0;
};

// The chain that takes longest: what a build costs with cores to spare.
BuildPath longestPath(const Run& run);

// The same with other times, one for each module of the run.
BuildPath longestPath(const Run& run, const ImportGraph& graph, const std::vector<double>& seconds);

// When each module ends, if it takes `seconds` and starts as soon as its imports have ended.
std::vector<double> earliestEnds(const ImportGraph& graph, const std::vector<double>& seconds);
double earliestStart(const ImportGraph& graph, size_t module, const std::vector<double>& ends);

// Each module's wall time; zero where it is unknown.
std::vector<double> wallSecondsOf(const Run& run);

}  // namespace benchwarmer
