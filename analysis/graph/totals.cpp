#include "analysis/graph/totals.hpp"

namespace benchwarmer {

Totals totalsOf(const Run& run) {
  return totalsOf(run, longestPath(run));
}

Totals totalsOf(const Run& run, const BuildPath& path) {
  const auto add = [](std::optional<double>& sum, std::optional<double> part) {
    if (part) sum = sum.value_or(0) + *part;
  };
  Totals totals;
  for (const Module& module : run.modules) {
    ++totals.modules;
    if (module.status != ModuleStatus::carried) ++totals.rebuiltModules;
    totals.declarations += static_cast<int>(module.declarations.size());
    add(totals.heartbeats, module.heartbeats);
    add(totals.buildSeconds, module.wallSeconds);
    add(totals.cpuSeconds, module.cpuSeconds);
    add(totals.oleanBytes, module.oleanBytes);
    totals.peakMemoryBytes = std::max(totals.peakMemoryBytes, module.peakMemoryBytes);
  }

  if (totals.buildSeconds && !path.steps.empty()) totals.longestPathSeconds = path.seconds;
  return totals;
}

}  // namespace benchwarmer
