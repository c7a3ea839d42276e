#pragma once

#include <string>
#include <vector>

#include "analysis/graph/longest_path.hpp"
#include "analysis/model/run.hpp"

namespace benchwarmer {

// The counts are of Lean modules. The figures also cover compiling C and linking.
struct Totals : Figures {
  int modules = 0;
  int rebuiltModules = 0;
  int declarations = 0;

  bool operator==(const Totals&) const = default;
};

Totals totalsOf(const Run& run);
// Quicker, for a caller that has the longest path already.
Totals totalsOf(const Run& run, const BuildPath& path);

struct LinterCost {
  std::string name;
  double heartbeats = 0;
  int modules = 0;  // That it ran in.
};

// Across the project, dearest first.
std::vector<LinterCost> lintersOf(const Run& run);

}  // namespace benchwarmer
