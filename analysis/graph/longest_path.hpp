#pragma once

#include <string>
#include <vector>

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

}  // namespace benchwarmer
