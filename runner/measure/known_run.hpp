#pragma once

#include <optional>

#include "analysis/model/run.hpp"
#include "runner/project/workspace.hpp"

// Asking Lake whether a build is up to date takes seconds, which is most of what a small change
// costs. So a build notes the commit that it was last measured at, and a base that is that very
// commit is read from its records alone.
namespace benchwarmer {

// Does nothing unless the run is whole, and of a clean commit.
void rememberRun(const Workspace& workspace, const Run& run);

// The run of a clean checkout of ours, if it or the project that it is a copy of remembers that
// commit, and the checkout has the same products and records. All its modules are carried.
std::optional<Run> recallRun(const Project& checkout, const Project& original);

}  // namespace benchwarmer
