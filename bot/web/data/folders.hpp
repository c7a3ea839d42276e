#pragma once

#include <string_view>
#include <vector>

#include "analysis/model/run.hpp"

// A run's modules by the parts of their names. Everything here points into the run.
namespace benchwarmer::web {

inline constexpr int kMaxFolderDepth = 12;

struct ModuleCost {
  std::string_view name;
  double cost = 0;
};

// A folder, one module, or the rest of a folder.
struct Patch {
  std::string_view prefix;
  std::vector<ModuleCost> modules;
  double cost = 0;
  bool isRest = false;

  bool isModule() const { return modules.size() == 1; }
  std::string_view name() const { return isModule() ? modules.front().name : prefix; }
};

// Heartbeats, or else wall time.
Metric costMetricOf(const Run& run);

// `prefix` is such as `A.B`, or empty for the whole run. It goes on down while a folder holds
// nothing but one other.
Patch openFolder(const Run& run, std::string_view prefix);

// Dearest first. A module that has the folder's own name is a patch of its own, and a folder that
// holds nearly everything is replaced by what it holds.
std::vector<Patch> childrenOf(const Patch& folder);

// Joins those of the children that cost less than `least`, or come after the first `most`.
std::vector<Patch> withRestJoined(std::vector<Patch> children, const Patch& folder, double least,
                                  size_t most);

}  // namespace benchwarmer::web
