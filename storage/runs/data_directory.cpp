#include "storage/runs/data_directory.hpp"

#include <unistd.h>

#include "storage/database/database.hpp"
#include "storage/runs/artifact_tree.hpp"
#include "storage/system/files.hpp"

namespace benchwarmer {
namespace {

void makeStateDirectory(const fs::path& dataDirectory) {
  fs::create_directories(stateDirectory(dataDirectory));
  fs::permissions(stateDirectory(dataDirectory), fs::perms::owner_all);
}

void copyState(const fs::path& from, const fs::path& to) {
  makeStateDirectory(to);
  for (const auto& entry : fs::directory_iterator(stateDirectory(from))) {
    const fs::path copy = stateDirectory(to) / entry.path().filename();
    const std::string extension = entry.path().extension();
    if (extension == ".db") {
      copyDatabase(entry, copy);
    } else if (entry.is_regular_file() && !extension.starts_with(".db-")) {
      fs::copy_file(entry, copy);
    }
  }
}

// False if it was pruned meanwhile.
bool copyArchive(const fs::path& archive, const fs::path& copy) {
  try {
    fs::create_directories(copy.parent_path());
    if (fs::exists(noteFile(archive))) fs::copy_file(noteFile(archive), noteFile(copy));
    fs::copy_file(archive, copy);
    fs::last_write_time(copy, fs::last_write_time(archive));
    return true;
  } catch (const fs::filesystem_error&) {
    if (fs::exists(archive)) throw;
    removeArchive(copy);
    return false;
  }
}

}  // namespace

DataDirectoryLock::DataDirectoryLock(const fs::path& dataDirectory) {
  makeStateDirectory(dataDirectory);
  lock_.emplace(stateDirectory(dataDirectory) / "lock", [&] {
    throw std::runtime_error("another benchwarmer-server is using " + dataDirectory.string());
  });
  fs::remove_all(spoolDirectory(dataDirectory));
}

size_t backUp(const fs::path& dataDirectory, const fs::path& destination) {
  if (!fs::exists(stateDirectory(dataDirectory))) {
    throw std::runtime_error(dataDirectory.string() + " is not a server's data directory");
  }
  if (fs::exists(destination)) throw std::runtime_error(destination.string() + " exists already");
  const fs::path target = (fs::absolute(destination) / "").parent_path();
  const TemporaryDirectory draft(target.parent_path());
  // Databases first: the tree then holds every run that they speak of.
  copyState(dataDirectory, draft.path());
  size_t copied = 0;
  for (const fs::path& archive : listArchives(dataDirectory)) {
    copied += copyArchive(dataDirectory / archive, draft.path() / archive) ? 1 : 0;
  }
  sync();
  fs::rename(draft.path(), target);
  syncToDisk(target.parent_path());
  return copied;
}

}  // namespace benchwarmer
