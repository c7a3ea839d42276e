#include "analysis/graph/rebuild.hpp"

#include <algorithm>
#include <boost/dynamic_bitset.hpp>

#include "analysis/model/import_graph.hpp"

namespace benchwarmer {
namespace {

using ModuleSet = boost::dynamic_bitset<>;

// For each module, the modules whose edit rebuilds it. The rules are those of Lake's import traces.
std::vector<ModuleSet> rebuildTriggers(const Run& run, const ImportGraph& graph) {
  const size_t count = run.modules.size();
  std::vector<ModuleSet> reached(count, ModuleSet(count));
  std::vector<ModuleSet> exported = reached;
  std::vector<ModuleSet> triggers = reached;
  for (const size_t module : graph.order) {
    for (auto* sets : {&reached, &exported, &triggers}) (*sets)[module].set(module);
    for (const auto& [other, import] : graph.imports[module]) {
      const bool needsCode = import->isMeta || !run.modules[module].usesModuleSystem;
      const ModuleSet& visible = needsCode ? reached[other] : exported[other];
      reached[module] |= reached[other];
      triggers[module] |= visible;
      if (import->importsAll) triggers[module] |= triggers[other];
      if (import->isPublic) exported[module] |= visible;
    }
  }
  return triggers;
}

BuildPath longestRebuildPath(const Run& run, const ImportGraph& graph,
                             const std::vector<ModuleSet>& triggers) {
  const std::vector<double> seconds = wallSecondsOf(run);
  std::vector<double> worst(seconds.size());
  double worstSeconds = 0;
  for (const size_t edited : graph.order) {
    // An edit to one of its imports rebuilds all of this and more, if the import is passed on.
    const bool dominated = std::ranges::any_of(
        graph.imports[edited], [](const auto& edge) { return edge.import->isPublic; });
    if (dominated) continue;
    std::vector<double> rebuilt = seconds;
    for (size_t i = 0; i < rebuilt.size(); ++i) rebuilt[i] *= triggers[i][edited] ? 1 : 0;
    const double longest = std::ranges::max(earliestEnds(graph, rebuilt));
    if (longest <= worstSeconds) continue;
    worstSeconds = longest;
    worst = std::move(rebuilt);
  }
  BuildPath path = longestPath(run, graph, worst);
  std::erase_if(path.steps, [](const PathStep& step) { return step.seconds == 0; });
  return path;
}

}  // namespace

RebuildAnalysis analyseRebuilds(const Run& run) {
  const ImportGraph graph = importGraphOf(run);
  const std::vector<ModuleSet> triggers = rebuildTriggers(run, graph);
  RebuildAnalysis analysis{std::vector<EditCost>(run.modules.size()),
                           longestRebuildPath(run, graph, triggers)};
  double allRebuilds = 0;
  for (size_t i = 0; i < triggers.size(); ++i) {
    const double seconds = run.modules[i].wallSeconds.value_or(0);
    for (size_t edited = triggers[i].find_first(); edited != ModuleSet::npos;
         edited = triggers[i].find_next(edited)) {
      ++analysis.costs[edited].rebuiltModules;
      analysis.costs[edited].rebuildSeconds += seconds;
    }
    analysis.costs[i].module = &run.modules[i];
    analysis.costs[i].meanShare = seconds * static_cast<double>(triggers[i].count());
    allRebuilds += analysis.costs[i].meanShare;
  }
  for (EditCost& cost : analysis.costs) cost.meanShare /= allRebuilds > 0 ? allRebuilds : 1;
  return analysis;
}

}  // namespace benchwarmer
