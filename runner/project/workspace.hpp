#pragma once

#include <string>
#include <vector>

#include "runner/project/project.hpp"
#include "runner/system/process.hpp"

namespace benchwarmer {

// A project that Lake has loaded, with its dependencies ready. Hold its ProjectLock while using it.
struct Workspace {
  Project project;
  fs::path sysroot;       // Of the project's Lean.
  std::string toolchain;  // "Lean 4.33.0 (5da8a13)"
  fs::path library;       // Where the project's own .olean files go.
};

// Fetches Mathlib's cache unless `offline`, runs the `prepare` commands and builds the modules of
// dependencies that the project imports, so that none of it competes with what is measured.
Workspace prepareWorkspace(const Project& project, bool offline);

Command lakeCommand(const Workspace& workspace, std::vector<std::string> arguments);

// Makes the next build a cold one for the project's own modules. Dependencies are left alone.
void removeBuildProducts(const Workspace& workspace);

}  // namespace benchwarmer
