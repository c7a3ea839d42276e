#include "storage/runs/artifact_tree.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <chrono>

#include "analysis/support/error.hpp"
#include "analysis/support/json.hpp"
#include "analysis/support/text.hpp"
#include "storage/runs/run_summary.hpp"
#include "storage/runs/step_table.hpp"
#include "storage/system/files.hpp"

namespace benchwarmer {
namespace {

constexpr std::string_view kNoteSchema = "benchwarmer.note/v1";
constexpr std::array<std::string_view, 3> kVisibilityNames = {"unknown", "public", "private"};
constexpr int kFoldersAboveArchive = 3;
constexpr int64_t kMicrosecondsInSecond = 1'000'000;

std::vector<std::string> readNotedNames(json::View list) {
  std::vector<std::string> names;
  for (const json::View name : list.items()) names.push_back(name.string());
  return names;
}

// Since 1970. 0 if the file is missing.
int64_t microsecondsOfLastWrite(const fs::path& file) {
  std::error_code missing;
  const fs::file_time_type written = fs::last_write_time(file, missing);
  if (missing) return 0;
  const auto since = std::chrono::file_clock::to_sys(written).time_since_epoch();
  return std::chrono::duration_cast<std::chrono::microseconds>(since).count();
}

std::string archiveNameOfNote(const fs::path& name) {
  return name.extension() == ".json" ? name.stem().native() + ".tar.gz" : name.native();
}

Repository readNotedRepository(json::View noted) {
  const auto* visibility =
      std::find(kVisibilityNames.begin(), kVisibilityNames.end(), noted["visibility"].view());
  if (visibility == kVisibilityNames.end()) throw InputError("its note has no known visibility");
  Repository repository{{noted["owner"].string(), noted["name"].string(), noted["id"].integer(),
                         static_cast<Visibility>(visibility - kVisibilityNames.begin()),
                         noted["installed"].boolean()},
                        noted["key"].integer(),
                        noted["revision"].integer(),
                        noted["gone"].boolean(),
                        readNotedNames(noted["idScope"]),
                        readNotedNames(noted["formerNames"])};
  // Earlier notes do not say whose word the id is.
  if (!noted["idScope"] && repository.githubId != 0 && !repository.installed) {
    repository.idScope = {toLower(repository.owner)};
  }
  if (!isOwnerName(repository.owner) || !isRepositoryName(repository.name)) {
    throw InputError("its note names no repository");
  }
  return repository;
}

}  // namespace

std::vector<fs::path> listArchives(const fs::path& root) {
  std::vector<fs::path> level = {""};
  for (int depth = 0; depth <= kFoldersAboveArchive; ++depth) {
    std::vector<fs::path> below;
    for (const fs::path& folder : level) {
      std::error_code code;
      for (const auto& entry : fs::directory_iterator(root / folder, code)) {
        const fs::path file = entry.path().filename();
        const std::string name =
            depth < kFoldersAboveArchive ? file.native() : archiveNameOfNote(file);
        const bool fits = depth == 0                     ? isOwnerName(name)
                          : depth < kFoldersAboveArchive ? isRepositoryName(name)
                                                         : archiveNumber(name) > 0;
        if (fits) below.push_back(folder / name);
      }
      if (code && code != std::errc::not_a_directory &&
          code != std::errc::no_such_file_or_directory) {
        throw fs::filesystem_error("cannot list", root / folder, code);
      }
    }
    level = std::move(below);
  }
  std::ranges::sort(
      level, {}, [](const fs::path& path) -> const auto& { return path.native(); });
  level.erase(std::unique(level.begin(), level.end()), level.end());
  return level;
}

bool isInTree(const fs::path& archive) {
  return fs::exists(archive) || fs::exists(noteFile(archive));
}

int archiveNumber(const fs::path& archive) {
  const std::string name = archive.filename();
  int number = 0;
  std::from_chars(name.data(), name.data() + name.size(), number);
  return number > 0 && name == fmt::format("{}.tar.gz", number) ? number : 0;
}

fs::path noteFile(const fs::path& archive) {
  return archive.parent_path() / fmt::format("{}.json", archiveNumber(archive));
}

RunNote readNote(const fs::path& archive) {
  RunNote note;
  const fs::path folder = archive.parent_path();
  note.commit.sha = toLower(folder.filename().native());
  const int64_t written = microsecondsOfLastWrite(archive);
  if (!fs::exists(noteFile(archive))) {
    note.repository.name = folder.parent_path().filename();
    note.repository.owner = folder.parent_path().parent_path().filename();
    note.uploadedAt = written / kMicrosecondsInSecond;
    note.uploadMicrosecond = written % kMicrosecondsInSecond;
    return note;
  }
  const json::Document noted(readFile(noteFile(archive)));
  if (noted["schema"].view() != kNoteSchema) throw InputError("its note is of an unknown version");
  note.repository = readNotedRepository(noted["repository"]);
  note.trusted = noted["trusted"].boolean();
  note.uploadedAt = noted["uploadedAt"].integer();
  // Earlier notes have only the second, and the archive's time tells the order within it.
  note.uploadMicrosecond = noted["uploadMicrosecond"].integerOr(
      written / kMicrosecondsInSecond == note.uploadedAt ? written % kMicrosecondsInSecond : 0);
  note.archiveBytes = noted["archiveBytes"].integerOr(0);
  if (noted["summary"]) {
    StoredRun checked;
    readSummary(noted["summary"], checked);
    note.summary = noted["summary"].dump();
  }
  if (noted["step"]) note.step = writeStep(readStep(noted["step"]));
  note.pushedOnto = noted["pushedOnto"].stringOr();
  note.commit.author = noted["author"].stringOr();
  note.commit.parent = noted["parent"].stringOr();
  note.commit.committedAt = noted["committedAt"].integerOr(0);
  note.commit.title = noted["title"].stringOr();
  note.commit.pullRequest = static_cast<int>(noted["pullRequest"].integerOr(0));
  return note;
}

void writeNote(const fs::path& archive, const RunNote& note) {
  const Repository& repository = note.repository;
  json::Writer out;
  out.beginObject().field("schema", kNoteSchema).key("repository").beginObject();
  out.field("owner", repository.owner).field("name", repository.name);
  out.field("id", repository.githubId).field("installed", repository.installed);
  out.field("visibility", kVisibilityNames.at(static_cast<size_t>(repository.visibility)));
  out.field("key", repository.key).field("revision", repository.revision);
  out.field("gone", repository.gone).field("idScope", repository.idScope);
  out.field("formerNames", repository.formerNames).endObject();
  out.field("trusted", note.trusted).field("uploadedAt", note.uploadedAt);
  out.field("uploadMicrosecond", note.uploadMicrosecond).field("archiveBytes", note.archiveBytes);
  if (note.isThinned()) out.key("summary").raw(note.summary);
  if (!note.step.empty()) out.key("step").raw(note.step);
  out.field("author", note.commit.author).field("pushedOnto", note.pushedOnto);
  out.field("parent", note.commit.parent).field("committedAt", note.commit.committedAt);
  out.field("title", note.commit.title).field("pullRequest", note.commit.pullRequest);
  writeFileDurably(noteFile(archive), out.endObject().str() + "\n");
}

fs::path placeArchive(const fs::path& root, const fs::path& file, const RunNote& note,
                      int lastNumber) {
  const fs::path folder = root / note.repository.owner / note.repository.name / note.commit.sha;
  fs::path archive;
  do {
    archive = folder / fmt::format("{}.tar.gz", ++lastNumber);
  } while (fs::exists(archive));
  try {
    writeNote(archive, note);
    fs::rename(file, archive);
    fs::path changed = archive;
    for (int depth = 0; depth <= kFoldersAboveArchive; ++depth) {
      syncToDisk(changed = changed.parent_path());
    }
  } catch (const std::exception&) {
    removeArchive(archive);
    throw;
  }
  return archive;
}

void removeArchive(const fs::path& archive) {
  fs::remove(archive);
  fs::remove(noteFile(archive));
  fs::path folder = archive;
  for (int depth = 0; depth < kFoldersAboveArchive; ++depth) {
    rmdir((folder = folder.parent_path()).c_str());
  }
}

}  // namespace benchwarmer
