#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runner/project/workspace.hpp"

namespace benchwarmer {

// How Lake calls `lean` on one file, with the lakefile's options and the imports' places.
struct LeanCall {
  Command command;

  std::optional<std::string> valueOf(std::string_view flag) const;
  fs::path source() const;  // Empty if the call compiles nothing.
  double maxHeartbeats() const;
  Command with(const std::vector<std::string>& flags) const;

  // The profiler's own allocations count as heartbeats, and can push a proof over its limit.
  // This call has higher limits, through copies in `folder`, and writes only an .ilean file there.
  LeanCall withRaisedLimits(const fs::path& folder) const;
};

// Asks Lake how it would compile `file`, building its imports if need be. The call writes no build
// product, and can be repeated for as long as `folder` is there.
LeanCall captureLeanCall(const Workspace& workspace, const fs::path& file, const fs::path& folder);

// The wrapper's half of that.
void saveLeanCall(const LeanCall& call, const fs::path& folder);

}  // namespace benchwarmer
