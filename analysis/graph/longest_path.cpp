#include "analysis/graph/longest_path.hpp"

#include <algorithm>

#include "analysis/model/contents.hpp"

namespace benchwarmer {

std::vector<double> wallSecondsOf(const Run& run) {
  std::vector<double> seconds;
  seconds.reserve(run.modules.size());
  for (const Module& module : run.modules) seconds.push_back(module.wallSeconds.value_or(0));
  return seconds;
}

double earliestStart(const ImportGraph& graph, size_t module, const std::vector<double>& ends) {
  double start = 0;
  for (const ImportGraph::Edge& edge : graph.imports[module]) {
    start = std::max(start, ends[edge.module]);
  }
  return start;
}

std::vector<double> earliestEnds(const ImportGraph& graph, const std::vector<double>& seconds) {
  std::vector<double> ends(seconds.size());
  for (const size_t module : graph.order) {
    ends[module] = earliestStart(graph, module, ends) + seconds[module];
  }
  return ends;
}

BuildPath longestPath(const Run& run, const ImportGraph& graph,
                      const std::vector<double>& seconds) {
  BuildPath path;
  const auto append = [&](size_t module) {
    path.steps.push_back({run.modules[module].name, seconds[module]});
    path.seconds += seconds[module];
  };
  if (!contentsOf(run).imports) {
    for (const std::string& name : run.recordedLongestPath) {
      if (const Module* module = findModule(run, name)) append(module - run.modules.data());
    }
    return path;
  }
  if (run.modules.empty()) return path;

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
  return longestPath(run, importGraphOf(run), wallSecondsOf(run));
}

}  // namespace benchwarmer
