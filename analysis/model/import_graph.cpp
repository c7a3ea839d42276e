#include "analysis/model/import_graph.hpp"

#include <algorithm>
#include <unordered_map>

#include "analysis/support/error.hpp"
#include "analysis/support/text.hpp"

namespace benchwarmer {
namespace {

// Each module still waiting imports another that is, so following those imports must loop.
size_t moduleOnCycle(const ImportGraph& graph, const std::vector<size_t>& waitingFor) {
  std::vector<bool> visited(waitingFor.size());
  auto at = static_cast<size_t>(std::ranges::max_element(waitingFor) - waitingFor.begin());
  while (!visited[at]) {
    visited[at] = true;
    at = std::ranges::find_if(graph.imports[at], [&](const ImportGraph::Edge& edge) {
           return waitingFor[edge.module] > 0;
         })->module;
  }
  return at;
}

}  // namespace

ImportGraph importGraphOf(const Run& run) {
  const size_t count = run.modules.size();
  std::unordered_map<std::string_view, size_t> indexOf(count);
  for (size_t i = 0; i < count; ++i) indexOf[run.modules[i].name] = i;

  ImportGraph graph;
  graph.imports.resize(count);
  graph.importers.resize(count);
  std::vector<size_t> waitingFor(count);
  for (size_t i = 0; i < count; ++i) {
    for (const Import& import : run.modules[i].imports) {
      const auto found = indexOf.find(import.module);
      if (found == indexOf.end()) continue;
      graph.imports[i].push_back({found->second, &import});
      graph.importers[found->second].push_back(i);
    }
    waitingFor[i] = graph.imports[i].size();
    if (waitingFor[i] == 0) graph.order.push_back(i);
  }
  for (size_t next = 0; next < graph.order.size(); ++next) {
    for (const size_t importer : graph.importers[graph.order[next]]) {
      if (--waitingFor[importer] == 0) graph.order.push_back(importer);
    }
  }
  if (graph.order.size() < count) {
    throw InputError("there is an import cycle through " +
                     shorten(run.modules[moduleOnCycle(graph, waitingFor)].name, 200));
  }
  return graph;
}

std::vector<size_t> downstreamOf(const ImportGraph& graph, size_t module) {
  std::vector<bool> seen(graph.order.size());
  std::vector<size_t> found{module};
  for (size_t next = 0; next < found.size(); ++next) {
    for (const size_t importer : graph.importers[found[next]]) {
      if (!seen[importer]) found.push_back(importer);
      seen[importer] = true;
    }
  }
  return found;
}

}  // namespace benchwarmer
