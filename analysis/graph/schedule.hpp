#pragma once

#include <vector>

#include "analysis/model/import_graph.hpp"
#include "analysis/model/run.hpp"

namespace benchwarmer {

struct ScheduledModule {
  const Module* module = nullptr;  // Points into the run.
  double start = 0;
  double end = 0;
  int lane = 0;  // Lane 0 holds the longest path and nothing else.
};

// A clean build with cores to spare: each module starts when its imports end. Sorted by start.
std::vector<ScheduledModule> buildTimeline(const Run& run);

// How long a clean build takes when at most `cores` modules build at once.
double simulateBuildSeconds(const Run& run, int cores);

}  // namespace benchwarmer
