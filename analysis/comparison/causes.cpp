#include "analysis/comparison/causes.hpp"

#include <algorithm>
#include <set>

namespace benchwarmer {

const DeepTrace* findTrace(const Evidence& evidence, std::string_view module, Clock clock) {
  const auto found = std::ranges::find_if(evidence.traces, [&](const DeepTrace& trace) {
    return trace.module == module && trace.clock == clock && !trace.base.empty();
  });
  return found == evidence.traces.end() ? nullptr : &*found;
}

void explain(const Evidence& evidence, Finding& finding) {
  if (finding.metric == Metric::peakMemoryBytes) return;
  const Clock clock = finding.metric == Metric::heartbeats ? Clock::heartbeats : Clock::seconds;
  const DeepTrace* trace = findTrace(evidence, finding.moduleToTrace(), clock);
  if (trace == nullptr) return;

  const std::map<std::string, double> inBase = totalsByDeclaration(trace->base);
  std::map<std::string, double> growth;
  for (const auto* side : {&trace->base, &trace->head}) {
    for (const Breakdown& breakdown : *side) {
      const bool concerned = finding.scope == Finding::Scope::declaration
                                 ? breakdown.declaration == finding.where.declaration
                                 : inBase.contains(breakdown.declaration);
      if (!concerned) continue;
      for (const auto& [activity, cost] : breakdown.activities) {
        growth[activity] += side == &trace->head ? cost : -cost;
      }
    }
  }
  double largest = 0;
  double grown = 0;
  for (const auto& [activity, change] : growth) {
    grown += std::max(change, 0.0);
    if (change <= largest) continue;
    largest = change;
    finding.cause = activity;
  }
  if (grown > 0) finding.causeShare = largest / grown;
}

void nameEditsUpstream(const Run& head, const ImportGraph& graph,
                       const std::vector<ModulePair>& pairs, Findings& findings) {
  const auto indexOf = [&](const Module* module) {
    return static_cast<size_t>(module - head.modules.data());
  };
  // For each module, the edited ones among it and its imports. Two are as good as many.
  std::vector<std::set<size_t>> edits(head.modules.size());
  for (const ModulePair& pair : pairs) {
    if (pair.edited && pair.head != nullptr) edits[indexOf(pair.head)] = {indexOf(pair.head)};
  }
  for (const size_t module : graph.order) {
    for (const ImportGraph::Edge& edge : graph.imports[module]) {
      for (const size_t edit : edits[edge.module]) {
        if (edits[module].size() < 2) edits[module].insert(edit);
      }
    }
  }
  const Module* module = nullptr;
  for (Finding& finding : findings) {
    if (module == nullptr || module->name != finding.where.module) {
      module = findModule(head, finding.where.module);
    }
    if (module == nullptr || edits[indexOf(module)].size() != 1) continue;
    const Module& edited = head.modules[*edits[indexOf(module)].begin()];
    if (&edited != module) finding.afterEditTo = edited.name;
  }
}

}  // namespace benchwarmer
