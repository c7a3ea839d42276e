#include "storage/runs/run_table.hpp"

#include <fmt/format.h>

#include <unordered_map>

#include "analysis/model/run_json.hpp"
#include "analysis/support/error.hpp"
#include "analysis/support/text.hpp"
#include "storage/runs/packed_bytes.hpp"
#include "storage/runs/run_summary.hpp"
#include "storage/system/files.hpp"

namespace benchwarmer {
namespace {

std::vector<std::string> firstColumn(const std::vector<SqlRow>& rows) {
  std::vector<std::string> texts;
  texts.reserve(rows.size());
  for (const SqlRow& row : rows) texts.push_back(row.text(0));
  return texts;
}

std::vector<fs::path> pathsBelow(const fs::path& root, const std::vector<SqlRow>& rows) {
  std::vector<fs::path> paths;
  paths.reserve(rows.size());
  for (const SqlRow& row : rows) paths.push_back(root / row.text(0));
  return paths;
}

// What a run has beside its summary and its modules.
std::string writeContents(const Artifact& artifact) {
  std::vector<int> statuses;
  statuses.reserve(artifact.run.modules.size());
  for (const Module& module : artifact.run.modules) {
    statuses.push_back(static_cast<int>(module.status));
  }
  json::Writer out;
  writeRunFields(out.beginObject().field("statuses", statuses), artifact.run, artifact.evidence);
  return out.endObject().str();
}

}  // namespace

template <typename... Arguments>
std::vector<StoredRun> RunTable::select(std::string_view condition, const Arguments&... arguments) {
  const std::vector<SqlRow> rows =
      index_.query(fmt::format("SELECT id, repository, sha, number, trusted, thinned, uploaded_at,"
                               " upload_microsecond, archive, summary FROM runs WHERE {}",
                               condition),
                   arguments...);
  std::vector<StoredRun> runs;
  runs.reserve(rows.size());
  for (const SqlRow& row : rows) {
    runs.push_back({.id = row.integer(0),
                    .repositoryKey = row.integer(1),
                    .commit = row.text(2),
                    .number = static_cast<int>(row.integer(3)),
                    .trusted = row.integer(4) != 0,
                    .thinned = row.integer(5) != 0,
                    .uploadedAt = row.integer(6),
                    .uploadMicrosecond = row.integer(7),
                    .archive = root_.native() + "/" + row.text(8)});
    try {
      readSummary(json::Document(row.text(9)).root(), runs.back());
    } catch (const InputError& error) {
      index_.throwDamaged(error.what());
    }
  }
  return runs;
}

int64_t RunTable::insertRow(const fs::path& archive, const RunNote& note,
                            const std::string& summary, const std::string& cacheDigest) {
  return index_.insert(
      "INSERT INTO runs (repository, sha, number, trusted, thinned, uploaded_at,"
      " upload_microsecond, archive, cache_digest, summary, partial)"
      " VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, json_extract(?10, '$.partial'))",
      note.repository.key, note.commit.sha, archiveNumber(archive), note.trusted, note.isThinned(),
      note.uploadedAt, note.uploadMicrosecond, archive.lexically_relative(root_).native(),
      cacheDigest, summary);
}

StoredRun RunTable::insert(const fs::path& archive, const RunNote& note, const Artifact& artifact,
                           const ModuleTable::Versions& versions) {
  const std::string summary = summarise(artifact, fs::file_size(archive));
  const std::string contents = packBytes(writeContents(artifact));
  const std::string packedVersions = packBytes(json::Writer().value(versions).str());
  StoredRun stored;
  index_.transaction([&] {
    const int64_t previous = lastInHistory(note.repository.key);
    const int64_t id = insertRow(archive, note, summary, artifact.run.cacheDigest);
    index_.execute("INSERT INTO run_contents (run, versions, contents) VALUES (?, ?, ?)", id,
                   SqlBlob{packedVersions}, SqlBlob{contents});
    stored = select("id = ?", id).at(0);
    if (stored.trusted && !stored.partial) {
      modules.recordChanges(id, versionsOf(previous), versions);
    }
  });
  return stored;
}

StoredRun RunTable::insertThinned(const fs::path& archive, const RunNote& note) {
  return select("id = ?", insertRow(archive, note, note.summary, "")).at(0);
}

ModuleTable::Versions RunTable::versionsOf(int64_t runId) {
  ModuleTable::Versions versions;
  if (const auto row = index_.queryOne("SELECT versions FROM run_contents WHERE run = ?", runId)) {
    const json::Document listed(unpackBytes(row->text(0), index_));
    for (const json::View version : listed.root().items()) versions.push_back(version.integer());
  }
  return versions;
}

std::optional<Artifact> RunTable::load(const StoredRun& stored, const Run* loaded,
                                       int64_t loadedId) {
  // The modules of a deleted run pass their ids on, but a run never does. So with the queries in
  // this order, every version was the wanted run's own for as long as it was looked at.
  const ModuleTable::Versions versions = versionsOf(stored.id);
  std::unordered_map<int64_t, const Module*> atHand;
  if (loaded != nullptr) {
    size_t place = 0;
    for (const int64_t version : versionsOf(loadedId)) {
      atHand[version] = &loaded->modules.at(place++);
    }
  }
  ModuleTable::Versions missing = versions;
  std::erase_if(missing, [&](int64_t version) { return atHand.contains(version); });
  auto decoded = modules.load(stored.repositoryKey, missing);
  const auto row = index_.queryOne("SELECT contents FROM run_contents WHERE run = ?", stored.id);
  if (!row) return std::nullopt;
  if (decoded.size() != missing.size()) index_.throwDamaged("a module is missing");

  const json::Document contents(unpackBytes(row->text(0), index_));
  const std::vector<json::View> statuses = contents["statuses"].items();
  Artifact artifact = readRunFields(contents.root());
  std::vector<Module>& all = artifact.run.modules;
  all.reserve(versions.size());
  for (const int64_t version : versions) {
    const auto status = static_cast<ModuleStatus>(statuses.at(all.size()).integer());
    all.push_back(atHand.contains(version) ? Module(*atHand[version])
                                           : std::move(decoded[version]));
    all.back().status = status;
  }
  return artifact;
}

std::vector<StoredRun> RunTable::ofCommit(int64_t key, std::string_view sha, size_t limit) {
  return select(
      "repository = ? AND sha = ? AND NOT thinned"
      " ORDER BY trusted DESC, partial, json_extract(summary, '$.reach_only') IS TRUE,"
      " number DESC, uploaded_at DESC LIMIT ?",
      key, toLower(sha), limit);
}

std::vector<StoredRun> RunTable::recent(int64_t key, size_t limit) {
  return select(
      "repository = ? AND NOT thinned ORDER BY uploaded_at DESC, upload_microsecond DESC LIMIT ?",
      key, limit);
}

std::vector<StoredRun> RunTable::uploadedBefore(UnixTime time, bool trusted) {
  return select("trusted = ? AND NOT thinned AND uploaded_at < ?", trusted, time);
}

std::vector<std::string> RunTable::commitsStartingWith(int64_t key, std::string_view prefix,
                                                       size_t limit) {
  return firstColumn(
      index_.query("SELECT DISTINCT sha FROM runs WHERE repository = ?1 AND NOT thinned"
                   " AND sha >= ?2 AND sha < ?2 || '~' LIMIT ?3",
                   key, toLower(prefix), limit));
}

std::vector<std::string> RunTable::trustedCacheDigests(int64_t key, size_t limit,
                                                       std::string_view sha) {
  return firstColumn(index_.query(
      "SELECT cache_digest FROM runs WHERE repository = ? AND trusted AND NOT thinned"
      " AND cache_digest != '' GROUP BY cache_digest"
      " ORDER BY max(sha = ?) DESC, max(uploaded_at * 1000000 + upload_microsecond) DESC LIMIT ?",
      key, toLower(sha), limit));
}

bool RunTable::contains(const fs::path& archive) {
  const fs::path relative = archive.lexically_relative(root_);
  return index_.queryOne("SELECT 1 FROM runs WHERE archive = ?", relative.native()).has_value();
}

std::vector<fs::path> RunTable::archives(int64_t key) {
  return pathsBelow(root_, index_.query("SELECT archive FROM runs WHERE repository = ?", key));
}

std::vector<fs::path> RunTable::archives(int64_t key, std::string_view sha) {
  return pathsBelow(root_, index_.query("SELECT archive FROM runs WHERE repository = ? AND sha = ?",
                                        key, toLower(sha)));
}

int RunTable::lastNumber(int64_t key, std::string_view sha) {
  const std::vector<SqlRow> rows = index_.query(
      "SELECT max(number) FROM runs WHERE repository = ? AND sha = ?", key, toLower(sha));
  return static_cast<int>(rows.at(0).integer(0));
}

std::vector<StoredRun> RunTable::trusted(int64_t key) {
  return select("repository = ? AND trusted ORDER BY sha, partial DESC, number, uploaded_at", key);
}

int64_t RunTable::lastInHistory(int64_t key) {
  return index_
      .query(
          "SELECT max(id) FROM runs"
          " WHERE repository = ? AND trusted AND NOT partial AND NOT thinned",
          key)
      .at(0)
      .integer(0);
}

std::string RunTable::summaryOf(const StoredRun& run) {
  return index_.query("SELECT summary FROM runs WHERE id = ?", run.id).at(0).text(0);
}

void RunTable::erase(const StoredRun& run) {
  index_.execute("DELETE FROM runs WHERE id = ?", run.id);
}

void RunTable::thin(const StoredRun& run) {
  index_.transaction([&] {
    index_.execute("UPDATE runs SET thinned = 1 WHERE id = ?", run.id);
    index_.execute("DELETE FROM run_contents WHERE run = ?", run.id);
  });
}

void RunTable::dropUnusedModules(int64_t key) {
  std::set<int64_t> outsideHistory;
  for (const SqlRow& row :
       index_.query("SELECT id FROM runs WHERE repository = ? AND (partial OR NOT trusted)", key)) {
    for (const int64_t version : versionsOf(row.integer(0))) outsideHistory.insert(version);
  }
  modules.dropUnused(key, outsideHistory);
}

}  // namespace benchwarmer
