#pragma once

#include <filesystem>
#include <optional>

#include "storage/system/file_lock.hpp"

namespace benchwarmer {

// Where the server keeps all that is not an artifact. No GitHub owner can have this name.
inline std::filesystem::path stateDirectory(const std::filesystem::path& dataDirectory) {
  return dataDirectory / "_server";
}

inline std::filesystem::path indexFile(const std::filesystem::path& dataDirectory) {
  return stateDirectory(dataDirectory) / "index.db";
}

// Uploads in progress.
inline std::filesystem::path spoolDirectory(const std::filesystem::path& dataDirectory) {
  return stateDirectory(dataDirectory) / "spool";
}

// Makes the directory and its private state folder, and clears what an earlier process left in the
// spool. Throws if another process holds it.
class DataDirectoryLock {
 public:
  explicit DataDirectoryLock(const std::filesystem::path& dataDirectory);

 private:
  std::optional<FileLock> lock_;
};

// Makes `destination`, which must not exist, a data directory that holds all that had been
// acknowledged when the call began. A server may be running. Returns the number of archives.
size_t backUp(const std::filesystem::path& dataDirectory, const std::filesystem::path& destination);

}  // namespace benchwarmer
