#pragma once

#include <optional>
#include <string>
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
  // Of a marked node, once `placeSteps` has read its mark. It may be that of the step around it.
  std::optional<TracedStep> place;
  double search = 0;  // The part of `self` that is instance search.
};

// Trees in preorder, each a command or an asynchronous task. Time spent waiting for another task is
// left out, since that task has its own tree.
using Profile = std::vector<ProfileNode>;

Profile readProfile(std::string_view json, Clock clock);

// A profile that was taken in heartbeats, so scaled that Firefox Profiler draws one as a
// millisecond.
std::string withHeartbeatsAsMilliseconds(std::string_view json);

}  // namespace benchwarmer::lean
