#pragma once

#include <optional>

#include "analysis/graph/longest_path.hpp"
#include "analysis/model/run.hpp"

namespace benchwarmer {

struct Totals {
  int modules = 0;
  int rebuiltModules = 0;
  int declarations = 0;
  std::optional<double> heartbeats;
  std::optional<double> buildSeconds;  // The sum of the modules' wall times.
  std::optional<double> cpuSeconds;
  std::optional<double> longestPathSeconds;
  std::optional<double> peakMemoryBytes;  // Of the hungriest module.
  std::optional<double> oleanBytes;

  bool operator==(const Totals&) const = default;
};

Totals totalsOf(const Run& run);
// Quicker, for a caller that has the longest path already.
Totals totalsOf(const Run& run, const BuildPath& path);

}  // namespace benchwarmer
