#pragma once

#include <string>
#include <vector>

#include "config/repository_config.hpp"
#include "storage/system/files.hpp"

namespace benchwarmer {

// A Lake project on disk. Both paths are canonical.
struct Project {
  fs::path repository;  // The project's own folder if it is not in git.
  fs::path directory;
  bool inGit = false;
  RepositoryConfig config;

  // Where we keep what is not a build product. Git ignores it.
  fs::path scratch() const { return directory / ".lake/benchwarmer"; }
};

// The project around the current folder; else the one that benchwarmer.toml names; else the
// repository's only one. `configFile` is read in place of the repository's benchwarmer.toml.
Project findProject(const fs::path& configFile = {});

// The settings alone, which need no project. The defaults if there is no file.
RepositoryConfig findRepositoryConfig(const fs::path& configFile = {});

// Keeps a package's .lake folder out of `git status`, whatever its own .gitignore says.
void ignoreLakeFolder(const fs::path& package);

// Whether `path` is `folder` or lies below it, by their names alone.
bool isWithin(const fs::path& path, const fs::path& folder);

// The size of the files below a folder. Links are not followed.
double bytesBelow(const fs::path& folder);

bool hasLakefile(const fs::path& directory);

// Reports print paths from the repository's root, so those work from any folder.
fs::path locateSource(const Project& project, const std::string& file);

// The file's text, or nothing if it does not exist.
std::string readProjectFile(const Project& project, std::string_view name);

}  // namespace benchwarmer
