#include <algorithm>
#include <cmath>

#include "analysis/comparison/judges.hpp"

namespace benchwarmer {
namespace {

// A module that only one side has takes no time, but still joins its imports to its importers.
BuildPath pathAmongSharedModules(const PairedRuns& runs, const Run& side,
                                 const ImportGraph& graph) {
  std::vector<double> seconds(side.modules.size());
  for (const ModulePair& pair : runs.pairs) {
    if (!pair.onBothSides()) continue;
    const Module* module = &side == &runs.head ? pair.head : pair.base;
    seconds[module - side.modules.data()] = pair.base->wallSeconds.value_or(0);
  }
  return longestPath(side, graph, seconds);
}

// The imports along the longer path that the other side lacks.
std::vector<std::pair<const Module*, Cause>> importsThatLengthen(const PairedRuns& runs,
                                                                 const BuildPath& path,
                                                                 bool inHead) {
  std::vector<std::pair<const Module*, Cause>> found;
  for (size_t i = 1; i < path.steps.size(); ++i) {
    const ModulePair* pair = runs.find(path.steps[i].module);
    if (pair == nullptr || !pair->onBothSides() || !pair->edited) continue;
    if (pair->head->kind != StepKind::lean) continue;
    const Module& with = inHead ? *pair->head : *pair->base;
    for (const Import* import : importsBeyond(with, inHead ? *pair->base : *pair->head)) {
      if (import->module != path.steps[i - 1].module) continue;
      found.emplace_back(pair->head, importCause(with, *import, inHead));
    }
  }
  return found;
}

}  // namespace

PathStep judgePath(const PairedRuns& runs, Findings& findings) {
  const bool sameImports = std::ranges::all_of(runs.pairs, [](const ModulePair& pair) {
    return pair.onBothSides() && (!pair.edited || pair.base->imports == pair.head->imports);
  });
  if (sameImports || &runs.base == &runs.head) return {};
  const BuildPath before = pathAmongSharedModules(runs, runs.base, importGraphOf(runs.base));
  const BuildPath after = pathAmongSharedModules(runs, runs.head, runs.graph);
  const double change = after.seconds - before.seconds;
  const auto imports = importsThatLengthen(runs, change > 0 ? after : before, change > 0);
  if (imports.empty()) return {};

  const Module& importer = *imports.front().first;
  if (std::abs(change) >=
      std::max(rowOf(Metric::longestPathSeconds).leastChange, before.seconds * kLeastUsageShare)) {
    Finding finding{.scope = Finding::Scope::path,
                    .where = locate(importer),
                    .metric = Metric::longestPathSeconds,
                    .base = before.seconds,
                    .head = after.seconds};
    for (const auto& [module, cause] : imports) finding.causes.push_back(cause);
    if (imports.size() == 1) finding.causes.front().share = 1;
    finding.where.line = finding.causes.front().range.firstLine;
    findings.matter.push_back(std::move(finding));
  }
  return {importer.name, change};
}

}  // namespace benchwarmer
