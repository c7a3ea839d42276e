#pragma once

#include "runner/project/workspace.hpp"

// Getting the modules of dependencies built before the project's own are measured.
namespace benchwarmer {

// Those that the targets import, from Mathlib's cache where it has them and we are not `offline`.
// Throws UnknownTarget, or std::runtime_error if the cache cannot be reached.
void prepareDependencies(const Workspace& workspace, bool offline);

// Fetches what any of the project's files imports from Mathlib, and builds nothing.
void fetchCacheForAllFiles(const Workspace& workspace);

// If the project is Mathlib, and its build is out of date. For a checkout of ours only, whose
// products it may delete. A cache that cannot be had is no failure: Lake builds what is lacking.
void fetchOwnCache(const Workspace& workspace);

}  // namespace benchwarmer
