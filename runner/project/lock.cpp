#include "runner/project/lock.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <system_error>

#include "runner/project/manifest.hpp"
#include "runner/system/progress.hpp"
#include "runner/system/timings.hpp"

namespace benchwarmer {

ProjectLock::ProjectLock(const Project& project) {
  const PhaseTimer timer(Phase::lockWait);
  fs::create_directories(project.scratch());
  const fs::path file = project.scratch() / "lock";
  descriptor_ = open(file.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0644);
  if (descriptor_ < 0) {
    throw std::system_error(errno, std::generic_category(), "cannot open " + file.string());
  }
  if (flock(descriptor_, LOCK_EX | LOCK_NB) != 0) {
    note("Waiting for another benchwarmer in this project");
    flock(descriptor_, LOCK_EX);
  }
  ignoreLakeFolder(project.directory);
  const fs::path manifest = project.directory / kManifestFile;
  if (project.inGit && !fs::exists(manifest)) manifestToRemove_ = manifest;
}

ProjectLock::~ProjectLock() {
  if (!manifestToRemove_.empty()) unlink(manifestToRemove_.c_str());
  close(descriptor_);
}

}  // namespace benchwarmer
