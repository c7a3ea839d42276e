#pragma once

#include "analysis/model/run.hpp"
#include "runner/project/workspace.hpp"

namespace benchwarmer {

// Builds the configured targets, or else Lake's default ones. What Lake finds stale is measured and
// the rest carried over, unless `full`. A build that fails gives a partial run. A module that
// was up to date keeps the files that it had. Throws UnknownTarget.
Run measureProject(const Workspace& workspace, bool full);

// A run that holds no module, for a project that could not even be prepared.
Run failedRun(const Project& project, const std::string& cause);

}  // namespace benchwarmer
