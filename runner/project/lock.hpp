#pragma once

#include <optional>

#include "runner/project/project.hpp"
#include "storage/system/file_lock.hpp"

namespace benchwarmer {

fs::path lockFileOf(const Project& project);

// Sole use of a project. It waits for any other holder, and keeps what Lake writes out of
// `git status`.
class ProjectLock {
 public:
  explicit ProjectLock(const Project& project);
  ProjectLock(const ProjectLock&) = delete;
  ProjectLock& operator=(const ProjectLock&) = delete;
  ~ProjectLock();

 private:
  std::optional<FileLock> lock_;
  fs::path manifestToRemove_;
};

}  // namespace benchwarmer
