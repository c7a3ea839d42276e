#include "analysis/comparison/causes.hpp"

#include <algorithm>

namespace benchwarmer {

const DeepTrace* findTrace(const Run& run, std::string_view module, Clock clock) {
  const auto found = std::ranges::find_if(run.traces, [&](const DeepTrace& trace) {
    return trace.module == module && trace.clock == clock && !trace.base.empty();
  });
  return found == run.traces.end() ? nullptr : &*found;
}

std::map<std::string, double> totalsByDeclaration(const std::vector<Breakdown>& breakdowns) {
  std::map<std::string, double> totals;
  for (const Breakdown& breakdown : breakdowns) {
    for (const auto& [activity, cost] : breakdown.activities) totals[breakdown.declaration] += cost;
  }
  return totals;
}

void explain(const Run& head, Finding& finding) {
  if (finding.metric == Metric::peakMemoryBytes || finding.scope == Finding::Scope::spread) return;
  const Clock clock = finding.metric == Metric::heartbeats ? Clock::heartbeats : Clock::seconds;
  const DeepTrace* trace = findTrace(head, finding.where.module, clock);
  if (trace == nullptr) return;

  const std::map<std::string, double> inBase = totalsByDeclaration(trace->base);
  std::map<std::string, double> growth;
  for (const auto* side : {&trace->base, &trace->head}) {
    for (const Breakdown& breakdown : *side) {
      const bool concerned = finding.scope == Finding::Scope::module
                                 ? inBase.contains(breakdown.declaration)
                                 : breakdown.declaration == finding.where.declaration;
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

}  // namespace benchwarmer
