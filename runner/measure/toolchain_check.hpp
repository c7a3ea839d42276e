#pragma once

#include "runner/project/workspace.hpp"

namespace benchwarmer {

// Builds our plugin with the workspace's Lean and measures a file of known cost, once for each
// toolchain and build folder. Throws std::runtime_error, saying why, if that Lean cannot be
// measured.
Detail checkToolchain(const Workspace& workspace);

// The file is there only if the check has found that the plugin works.
fs::path pluginIn(const fs::path& buildFolder);

}  // namespace benchwarmer
