#pragma once

#include <string_view>
#include <vector>

#include "analysis/lean/labels.hpp"

// Lean's `trace.profiler.output` file, which is a Firefox profile.
namespace benchwarmer::lean {

struct ProfileNode : Label {
  int depth = 0;
  size_t end = 0;  // The index after its last descendant.
  double self = 0;
  double total = 0;
};

// Trees in preorder, each a command or an asynchronous task. Time spent waiting for another task is
// left out, since that task has its own tree.
using Profile = std::vector<ProfileNode>;

Profile readProfile(std::string_view json, Clock clock);

}  // namespace benchwarmer::lean
