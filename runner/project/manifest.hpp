#pragma once

#include <map>
#include <string>
#include <vector>

#include "runner/project/project.hpp"

namespace benchwarmer {

inline constexpr std::string_view kManifestFile = "lake-manifest.json";

struct Manifest {
  std::string name;                              // Of the package itself.
  fs::path packagesFolder = ".lake/packages";    // From the project.
  std::map<std::string, std::string> revisions;  // "path" for a local dependency.
  std::vector<fs::path> localFolders;            // From the project.
  std::map<std::string, std::string> clones;     // Each one's name within `packagesFolder`.

  bool usesMathlib() const { return revisions.contains("mathlib"); }
};

// Empty if the project has none yet.
Manifest readManifest(const Project& project);

// That of a dependency, which lists all that the dependency itself needs.
Manifest readManifestIn(const fs::path& package);

}  // namespace benchwarmer
