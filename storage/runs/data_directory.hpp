#pragma once

#include <filesystem>
#include <optional>
#include <vector>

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

std::vector<std::filesystem::path> databasesIn(const std::filesystem::path& dataDirectory);

// Readable by its owner alone.
void makeStateDirectory(const std::filesystem::path& dataDirectory);

// Throws unless a server, ours or classic, has kept something there.
void requireDataDirectory(const std::filesystem::path& dataDirectory);

// Makes the directory and its private state folder, and clears what an earlier process left in the
// spool. Throws if another process holds it.
class DataDirectoryLock {
 public:
  explicit DataDirectoryLock(const std::filesystem::path& dataDirectory);

 private:
  std::optional<FileLock> lock_;
};

}  // namespace benchwarmer
