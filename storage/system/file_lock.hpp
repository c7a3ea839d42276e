#pragma once

#include <filesystem>
#include <functional>

#include "storage/system/open_file.hpp"

namespace benchwarmer {

// An exclusive lock on a file, which is made if need be. The kernel releases it if the process
// dies.
class FileLock {
 public:
  // If another process holds it, calls `onBusy`, which may throw, and then waits.
  FileLock(const std::filesystem::path& file, const std::function<void()>& onBusy);

 private:
  OpenFile file_;
};

}  // namespace benchwarmer
