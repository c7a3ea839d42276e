#include "analysis/comparison/moved_modules.hpp"

#include <map>
#include <string>
#include <string_view>

namespace benchwarmer {
namespace {

const Module* originOfMostDeclarations(const PairedRuns& runs, const ModulePair& pair) {
  std::map<const Module*, size_t> counts;
  for (const Work& work : pair.kept) ++counts[work.baseModule];
  for (const auto& [origin, count] : counts) {
    if (2 * count > pair.head->declarations.size() && 2 * count > origin->declarations.size() &&
        findModule(runs.head, origin->name) == nullptr) {
      return origin;
    }
  }
  return nullptr;
}

}  // namespace

std::vector<const Module*> predecessorsOf(const PairedRuns& runs) {
  std::multimap<std::string_view, const Module*> removedBySource;
  for (const ModulePair& pair : runs.pairs) {
    if (pair.head == nullptr && !pair.base->sourceHash.empty()) {
      removedBySource.emplace(pair.base->sourceHash, pair.base);
    }
  }
  std::vector<const Module*> predecessors(runs.head.modules.size());
  // In order of name, so `Main` comes before `Main:c.o`.
  for (const ModulePair& pair : runs.pairs) {
    if (pair.head == nullptr) continue;
    const Module*& predecessor = predecessors[runs.headIndexOf(pair)];
    if (pair.base != nullptr) {
      predecessor = pair.base;
    } else if (pair.head->kind == StepKind::lean) {
      const auto twin = removedBySource.find(pair.head->sourceHash);
      const bool hasTwin = twin != removedBySource.end();
      predecessor = hasTwin ? twin->second : originOfMostDeclarations(runs, pair);
      if (hasTwin) removedBySource.erase(twin);
    } else if (const size_t colon = pair.name().rfind(':'); colon != std::string::npos) {
      const Module* source = findModule(runs.head, pair.name().substr(0, colon));
      const Module* former = source ? predecessors[source - runs.head.modules.data()] : nullptr;
      if (former) predecessor = findModule(runs.base, former->name + pair.name().substr(colon));
    }
  }
  return predecessors;
}

}  // namespace benchwarmer
