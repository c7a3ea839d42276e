#include "storage/runs/data_directory.hpp"

#include "storage/runs/artifact_tree.hpp"
#include "storage/system/files.hpp"

namespace benchwarmer {

std::vector<fs::path> databasesIn(const fs::path& dataDirectory) {
  std::vector<fs::path> files;
  if (!fs::exists(stateDirectory(dataDirectory))) return files;
  for (const auto& entry : fs::directory_iterator(stateDirectory(dataDirectory))) {
    if (entry.path().extension() == ".db") files.push_back(entry.path());
  }
  return files;
}

void makeStateDirectory(const fs::path& dataDirectory) {
  fs::create_directories(stateDirectory(dataDirectory));
  fs::permissions(stateDirectory(dataDirectory), fs::perms::owner_all);
}

void requireDataDirectory(const fs::path& dataDirectory) {
  if (fs::exists(stateDirectory(dataDirectory)) || !listArchives(dataDirectory).empty()) return;
  throw std::runtime_error(dataDirectory.string() +
                           " is not a server's data directory: check BENCHWARMER_DATA_DIR");
}

DataDirectoryLock::DataDirectoryLock(const fs::path& dataDirectory) {
  makeStateDirectory(dataDirectory);
  lock_.emplace(stateDirectory(dataDirectory) / "lock", [&] {
    throw std::runtime_error("another benchwarmer-server is using " + dataDirectory.string());
  });
  fs::remove_all(spoolDirectory(dataDirectory));
}

}  // namespace benchwarmer
