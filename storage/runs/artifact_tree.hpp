#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "storage/runs/records.hpp"

// Archives lie at <owner>/<name>/<commit>/<number>.tar.gz, each with a note, <number>.json.
namespace benchwarmer {

// What the index knows of a run and its archive does not say.
struct RunNote {
  Repository repository;
  CommitFacts commit;
  std::string pushedOnto;  // The earlier commit that the uploader named.
  bool trusted = true;
  UnixTime uploadedAt = 0;
  int64_t uploadMicrosecond = 0;
  uintmax_t archiveBytes = 0;  // 0 if unknown.
  std::string summary;         // Only once the run is thinned: it stands in for the archive.
  std::string step;  // As step_table.hpp writes it, once a run that it compares is thinned.

  bool isThinned() const { return !summary.empty(); }
};

// The path from `root` of each archive, and of each that only a note is left of.
std::vector<std::filesystem::path> listArchives(const std::filesystem::path& root);

// Whether the archive or its note exists.
bool isInTree(const std::filesystem::path& archive);

// 0 unless the file is named as an archive is.
int archiveNumber(const std::filesystem::path& archive);
std::filesystem::path noteFile(const std::filesystem::path& archive);

// Classic wrote no notes. For its archives this gives what the path and the file's time say, and
// a repository whose key is 0. Throws InputError if there is a note, and it is damaged.
RunNote readNote(const std::filesystem::path& archive);
void writeNote(const std::filesystem::path& archive, const RunNote& note);

// Moves `file`, which must be on disk already, to the first free number after `lastNumber`.
// An archive is never without its note. Calls must not overlap.
std::filesystem::path placeArchive(const std::filesystem::path& root,
                                   const std::filesystem::path& file, const RunNote& note,
                                   int lastNumber);

// With its note, and the folders that this leaves empty.
void removeArchive(const std::filesystem::path& archive);

}  // namespace benchwarmer
