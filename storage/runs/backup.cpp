#include "storage/runs/backup.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include "storage/database/database.hpp"
#include "storage/runs/artifact_tree.hpp"
#include "storage/runs/data_directory.hpp"
#include "storage/system/files.hpp"
#include "storage/system/open_file.hpp"

namespace benchwarmer {
namespace {

constexpr std::string_view kDraftPrefix = ".benchwarmer-backup-";

// A draft is locked for as long as its backup runs.
struct DraftLock {
  explicit DraftLock(const fs::path& draft)
      : folder(open(draft.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC)),
        taken(folder.descriptor >= 0 && flock(folder.descriptor, LOCK_EX | LOCK_NB) == 0) {}

  OpenFile folder;
  bool taken;
};

void clearAbandonedDrafts(const fs::path& folder) {
  for (const auto& entry : fs::directory_iterator(folder)) {
    if (!entry.path().filename().native().starts_with(kDraftPrefix)) continue;
    if (const DraftLock lock(entry); lock.taken) fs::remove_all(entry);
  }
}

class BackupDraft {
 public:
  BackupDraft(const fs::path& source, const BackupOrder& order, const fs::path& parent)
      : source_(source), order_(order), draft_(parent, kDraftPrefix), lock_(draft_.path()) {}

  Backup finishAs(const fs::path& target) {
    // Databases first: the tree then holds every run that they speak of.
    copyState();
    for (const fs::path& archive : listArchives(source_)) {
      stopIfInterrupted();
      copyRun(archive);
    }
    if (syncfs(lock_.folder.descriptor) != 0) {
      throw std::system_error(errno, std::generic_category(), "cannot write " + target.string());
    }
    stopIfInterrupted();
    fs::rename(draft_.path(), target);
    syncToDisk(target.parent_path());
    return made_;
  }

 private:
  void stopIfInterrupted() const {
    if (order_.interrupted && order_.interrupted()) {
      throw std::runtime_error("the backup was interrupted, and nothing of it is kept");
    }
  }

  void copyState() {
    makeStateDirectory(draft_.path());
    if (!fs::exists(stateDirectory(source_))) return;
    const auto copyOf = [&](const fs::path& file) {
      return stateDirectory(draft_.path()) / file.filename();
    };
    for (const fs::path& file : databasesIn(source_)) {
      if (order_.earlier && file == indexFile(source_)) continue;
      stopIfInterrupted();
      try {
        Database(file).copyTo(copyOf(file));
      } catch (const DamagedDatabase&) {
        removeDatabase(copyOf(file));
        made_.damaged.push_back(file);
      }
    }
    for (const auto& entry : fs::directory_iterator(stateDirectory(source_))) {
      const bool ofDatabase = entry.path().filename().native().find(".db") != std::string::npos;
      if (entry.is_regular_file() && !ofDatabase) fs::copy_file(entry, copyOf(entry));
    }
  }

  // The note comes last, so that if the run is thinned meanwhile, the copy has its totals.
  void copyRun(const fs::path& archive) {
    fs::create_directories((draft_.path() / archive).parent_path());
    const bool hadNote = fs::exists(source_ / noteFile(archive));
    const Outcome ofArchive = copyFile(archive);
    if (copyFile(noteFile(archive)) == Outcome::missing &&
        (hadNote || ofArchive == Outcome::missing)) {
      return removeArchive(draft_.path() /
                           archive);  // Pruned. Without its note it would be trusted.
    }
    made_.copied += ofArchive == Outcome::copied ? 1 : 0;
    made_.shared += ofArchive == Outcome::shared ? 1 : 0;
  }

  enum class Outcome { copied, shared, missing };

  Outcome copyFile(const fs::path& relative) {
    const fs::path original = source_ / relative;
    const fs::path copy = draft_.path() / relative;
    try {
      const fs::file_time_type written = fs::last_write_time(original);
      if (order_.earlier) {
        const fs::path earlier = *order_.earlier / relative;
        if (fs::exists(earlier) && fs::file_size(earlier) == fs::file_size(original) &&
            fs::last_write_time(earlier) == written) {
          fs::create_hard_link(earlier, copy);
          return Outcome::shared;
        }
      }
      fs::copy_file(original, copy);
      fs::last_write_time(copy, written);
      return Outcome::copied;
    } catch (const fs::filesystem_error& error) {
      if (error.code() == std::errc::cross_device_link) {
        throw std::runtime_error("the two backups must be on one file system, to share files");
      }
      if (fs::exists(original)) throw;
      fs::remove(copy);
      return Outcome::missing;
    }
  }

  const fs::path& source_;
  const BackupOrder& order_;
  const TemporaryDirectory draft_;
  const DraftLock lock_;
  Backup made_;
};

}  // namespace

Backup backUp(const fs::path& dataDirectory, const BackupOrder& order) {
  requireDataDirectory(dataDirectory);
  if (fs::exists(order.destination)) {
    throw std::runtime_error(order.destination.string() + " exists already");
  }
  if (order.earlier && (!fs::exists(stateDirectory(*order.earlier)) ||
                        fs::equivalent(*order.earlier, dataDirectory))) {
    throw std::runtime_error(order.earlier->string() + " is not a backup");
  }
  const fs::path target = (fs::absolute(order.destination) / "").parent_path();
  fs::create_directories(target.parent_path());
  clearAbandonedDrafts(target.parent_path());
  return BackupDraft(dataDirectory, order, target.parent_path()).finishAs(target);
}

}  // namespace benchwarmer
