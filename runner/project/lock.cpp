#include "runner/project/lock.hpp"

#include <unistd.h>

#include "runner/project/manifest.hpp"
#include "runner/system/progress.hpp"
#include "runner/system/timings.hpp"

namespace benchwarmer {

fs::path lockFileOf(const Project& project) {
  return project.scratch() / "lock";
}

ProjectLock::ProjectLock(const Project& project) {
  const PhaseTimer timer(Phase::lockWait);
  fs::create_directories(project.scratch());
  lock_.emplace(lockFileOf(project),
                [] { note("Waiting for another benchwarmer in this project"); });
  ignoreLakeFolder(project.directory);
  const fs::path manifest = project.directory / kManifestFile;
  if (project.inGit && !fs::exists(manifest)) manifestToRemove_ = manifest;
}

ProjectLock::~ProjectLock() {
  if (!manifestToRemove_.empty()) unlink(manifestToRemove_.c_str());
}

}  // namespace benchwarmer
