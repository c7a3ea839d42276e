#pragma once

#include <string_view>

#include "analysis/model/run.hpp"

namespace benchwarmer::testing {

// The run of commit shaOf(`number`), whose parent is the commit before, as git would describe it.
// Module `Lib.Slow` holds the theorem `slow`, and four other modules never change. `slowness` is
// that of the machine: at 1, the build takes 14 seconds if `slow` takes 10,000 heartbeats.
Run runOfCommit(int number, double slowHeartbeats = 10'000, double slowness = 1);

// Each of these changes `Lib.Slow`.
Run withModuleMoved(Run run, std::string_view module);
Run withTheoremRenamed(Run run, std::string_view name);
Run withoutHeartbeats(Run run);

Run withFailedBuild(Run run);

}  // namespace benchwarmer::testing
