#include "storage/runs/inspection.hpp"

#include <fmt/format.h>

#include "analysis/support/error.hpp"
#include "storage/archive/gzip_reader.hpp"
#include "storage/runs/artifact_tree.hpp"
#include "storage/system/files.hpp"

namespace benchwarmer {
namespace {

void checkArchiveAgainst(const RunNote& note, const fs::path& archive) {
  constexpr UnixTime kPlacingSeconds = 60;  // A note is written just before its archive.
  if (!fs::exists(archive)) {
    if (note.isThinned() || note.uploadedAt > currentTime() - kPlacingSeconds) return;
    throw InputError("it is missing, though its note is there");
  }
  const uintmax_t size = fs::file_size(archive);
  if (note.archiveBytes == 0) {
    for (GzipReader reader(archive); !reader.next().empty();) {
    }
  } else if (size != note.archiveBytes) {
    throw InputError(
        fmt::format("it has {} bytes, and was uploaded with {}", size, note.archiveBytes));
  }
}

}  // namespace

ArchiveInspection inspectArchives(const fs::path& root) {
  ArchiveInspection found;
  for (const fs::path& relative : listArchives(root)) {
    const fs::path archive = root / relative;
    fs::path suspect = noteFile(archive);
    try {
      const RunNote note = readNote(archive);
      checkArchiveAgainst(note, suspect = archive);
    } catch (const std::runtime_error& error) {
      if (!isInTree(archive)) continue;  // It was pruned meanwhile.
      found.broken.push_back({suspect, error.what()});
    }
    ++found.runs;
  }
  return found;
}

}  // namespace benchwarmer
