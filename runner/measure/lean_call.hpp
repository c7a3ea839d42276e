#pragma once

#include <chrono>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "analysis/model/evidence.hpp"
#include "runner/project/workspace.hpp"

namespace benchwarmer {

// What one run of Lean adds to a call.
struct LeanOptions {
  std::vector<std::string> flags;
  std::map<std::string, std::string> environment;
  // Lean stops after this line, such as a declaration's `endLine`, unless it is 0. A call that
  // writes build products must not be stopped.
  int lastLine = 0;
  std::optional<std::chrono::duration<double>> timeout;
};

// How Lake calls `lean` on one file, with the lakefile's options and the imports' places.
struct LeanCall {
  Command command;
  fs::path plugin;  // Ours. A profiled call loads it, if it is there.

  std::optional<std::string> valueOf(std::string_view flag) const;
  fs::path source() const;  // Empty if the call compiles nothing.
  double maxHeartbeats() const;

  // Every run of Lean on a module goes through here.
  ProcessResult run(const LeanOptions& options = {}) const;
  // Lean's profiler and our plugin, as flags for `run`.
  std::vector<std::string> profilerFlags(const std::string& outputFile, Clock clock,
                                         std::optional<double> threshold = {}) const;

  // The profiler's own allocations can push a proof over its limit, and it swallows the traces that
  // a test may expect. This call compiles a copy in `folder` that has higher limits and accepts any
  // message. It writes only an .ilean file, also in `folder`.
  LeanCall onTolerantCopy(const fs::path& folder) const;
};

// Asks Lake how it would compile `file`, building its imports if need be. The call writes no build
// product, and can be repeated for as long as `folder` is there.
LeanCall captureLeanCall(const Workspace& workspace, const fs::path& file, const fs::path& folder);

// The wrapper's half of that.
void saveLeanCall(const LeanCall& call, const fs::path& folder);
LeanCall loadLeanCall(const Workspace& workspace, const fs::path& folder);

}  // namespace benchwarmer
