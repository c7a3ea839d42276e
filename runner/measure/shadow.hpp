#pragma once

#include <map>
#include <string>

#include "runner/project/workspace.hpp"

namespace benchwarmer {

// A throwaway twin of the working tree and its build. It has its own sources and products, and
// links to all else, so that building in it changes neither of the originals.
class Shadow {
 public:
  // Throws if the project's build folder lies outside its repository.
  explicit Shadow(const Workspace& original);
  Shadow(const Shadow&) = delete;
  Shadow& operator=(const Shadow&) = delete;
  ~Shadow();

  const Workspace& workspace() const { return workspace_; }

  // Differs between two trees if any Lean file or lakefile does.
  std::string sourcesDigest() const;

 private:
  void mirror(const fs::path& from, const fs::path& to);
  void mirrorFile(const fs::path& file, const fs::path& copy);

  const Workspace& original_;
  fs::path root_;
  Workspace workspace_;
  std::map<fs::path, std::string> sourceHashes_;
};

}  // namespace benchwarmer
