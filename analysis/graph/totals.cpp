#include "analysis/graph/totals.hpp"

#include <algorithm>
#include <map>

namespace benchwarmer {

Totals totalsOf(const Run& run) {
  return totalsOf(run, longestPath(run));
}

Totals totalsOf(const Run& run, const BuildPath& path) {
  Totals totals;
  for (const Module& module : run.modules) {
    for (const MetricRow& row : kMetrics) {
      std::optional<double>& total = totals[row.metric];
      const std::optional<double>& part = module[row.metric];
      if (part && row.total == Total::sum) total = total.value_or(0) + *part;
      if (part && row.total == Total::largest) total = std::max(total, part);
    }
    if (module.kind != StepKind::lean) continue;
    ++totals.modules;
    if (module.status != ModuleStatus::carried) ++totals.rebuiltModules;
    totals.declarations += static_cast<int>(module.declarations.size());
  }
  if (totals.wallSeconds && !path.steps.empty()) totals.longestPathSeconds = path.seconds;
  return totals;
}

std::vector<LinterCost> lintersOf(const Run& run) {
  std::map<std::string_view, LinterCost> byName;
  for (const Module& module : run.modules) {
    for (const auto& [name, heartbeats] : module.linterHeartbeats) {
      byName[name].heartbeats += heartbeats;
      ++byName[name].modules;
    }
  }
  std::vector<LinterCost> linters;
  linters.reserve(byName.size());
  for (const auto& [name, cost] : byName) {
    linters.push_back({std::string(name), cost.heartbeats, cost.modules});
  }
  std::ranges::stable_sort(linters, std::greater(), &LinterCost::heartbeats);
  return linters;
}

}  // namespace benchwarmer
