#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runner/project/project.hpp"
#include "runner/system/process.hpp"

namespace benchwarmer {

// A project that Lake has loaded, with its dependencies ready. Hold its ProjectLock while using it.
struct Workspace {
  Project project;
  fs::path sysroot;            // Of the project's Lean.
  std::string toolchain;       // "Lean 4.33.0 (5da8a13)"
  std::string unmetToolchain;  // What the project asks for, if that Lean only stands in for it.
  fs::path library;            // Where the project's own .olean files go.
  std::vector<fs::path> sourceFolders;  // Of libraries. An executable's root may lie elsewhere.
  std::vector<fs::path> dependencySourceFolders;
  std::vector<fs::path> dependencyLibraries;
  bool hasSameLayout =
      false;  // No lakefile, manifest or toolchain changed since it was last loaded.
};

// What the caller is going to build, and so how much of Mathlib's cache it needs.
enum class Reach { targets, anyFile };

// Mathlib itself has a cache of its own modules. That helps only a run that leaves some unmeasured.
enum class OwnCache { ignore, fetch };

// Fetches Mathlib's cache unless `offline`, runs the `prepare` commands and builds the modules of
// dependencies that the targets import, so that none of it competes with what is measured.
Workspace prepareWorkspace(const Project& project, bool offline, Reach reach = Reach::targets,
                           OwnCache own = OwnCache::ignore);

Command lakeCommand(const Workspace& workspace, std::vector<std::string> arguments);

// The module's file in the first of the folders that has it.
std::optional<fs::path> findSource(const std::vector<fs::path>& folders, const std::string& module);

bool isDependencyModule(const Workspace& workspace, const std::string& module);

// That which holds the library, and the project's C files and executables.
fs::path buildFolderOf(const Workspace& workspace);

// Where the .olean file of one of the project's own modules goes.
fs::path oleanOf(const Workspace& workspace, const std::string& module);
std::string moduleNameAt(const fs::path& olean, const fs::path& library);

}  // namespace benchwarmer
