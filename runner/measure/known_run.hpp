#pragma once

#include <optional>
#include <string>

#include "analysis/model/run.hpp"
#include "runner/project/workspace.hpp"

// Asking Lake whether a build is up to date takes seconds, which is most of what a small change
// costs. So a build notes the commit that it was last measured at, and a base that is that very
// commit is read from its records alone.
namespace benchwarmer {

// Does nothing unless the run is whole, and of a clean commit.
void rememberRun(const Workspace& workspace, const Run& run);

// The run that the build of `built` remembers, with all its modules carried. Nothing unless it is
// of that commit, its products are still there, and `head` has the same Lean and dependencies.
std::optional<Run> recallRun(const Project& built, const std::string& commit, const Project& head);

}  // namespace benchwarmer
