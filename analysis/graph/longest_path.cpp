#include "analysis/graph/longest_path.hpp"

#include <algorithm>

#include "analysis/graph/import_graph.hpp"
#include "analysis/graph/schedule.hpp"

namespace benchwarmer {

std::vector<double> wallSecondsOf(const Run& run) {
  std::vector<double> seconds;
  seconds.reserve(run.modules.size());
  for (const Module& module : run.modules) seconds.push_back(module.wallSeconds.value_or(0));
  return seconds;
}

BuildPath longestPath(const Run& run, const std::vector<double>& seconds) {
  BuildPath path;
  const auto append = [&](size_t module) {
    path.steps.push_back({run.modules[module].name, seconds[module]});
    path.seconds += seconds[module];
  };
  if (run.format == RunFormat::classic) {
    for (const std::string& name : run.recordedLongestPath) {
      if (const Module* module = findModule(run, name)) append(module - run.modules.data());
    }
    return path;
  }
  if (run.modules.empty()) return path;

  const ImportGraph graph = importGraphOf(run);
  const std::vector<double> ends = earliestEnds(graph, seconds);
  const auto endOf = [&](const ImportGraph::Edge& edge) { return ends[edge.module]; };
  size_t at = std::ranges::max_element(ends) - ends.begin();
  for (append(at); !graph.imports[at].empty(); append(at)) {
    at = std::ranges::max_element(graph.imports[at], {}, endOf)->module;
  }
  std::ranges::reverse(path.steps);
  return path;
}

BuildPath longestPath(const Run& run) {
  return longestPath(run, wallSecondsOf(run));
}

}  // namespace benchwarmer
