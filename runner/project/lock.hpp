#pragma once

#include "runner/project/project.hpp"

namespace benchwarmer {

// Sole use of a project. It waits for any other holder, and keeps what Lake writes out of
// `git status`. The kernel releases it if the process dies.
class ProjectLock {
 public:
  explicit ProjectLock(const Project& project);
  ProjectLock(const ProjectLock&) = delete;
  ProjectLock& operator=(const ProjectLock&) = delete;
  ~ProjectLock();

 private:
  int descriptor_ = -1;
  fs::path manifestToRemove_;
};

}  // namespace benchwarmer
