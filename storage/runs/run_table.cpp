#include "storage/runs/run_table.hpp"

#include <fmt/format.h>

#include "analysis/model/run_json.hpp"
#include "analysis/statistics/summary.hpp"
#include "analysis/support/text.hpp"
#include "storage/runs/module_codec.hpp"
#include "storage/system/digest.hpp"
#include "storage/system/files.hpp"

namespace benchwarmer {
namespace {

const std::string kSelectRuns = "SELECT * FROM runs ";
constexpr int64_t kModuleStatuses = 4;  // The SQL below has the same figure.
constexpr size_t kModuleDigestDigits = 32;

std::vector<std::string> firstColumn(const std::vector<SqlRow>& rows) {
  std::vector<std::string> texts;
  texts.reserve(rows.size());
  for (const SqlRow& row : rows) texts.push_back(row.text(0));
  return texts;
}

std::string writeBenchmarkSeconds(const Run& run) {
  std::map<std::string, double> medians;
  for (const BenchmarkResult& result : run.benchmarks) {
    if (result.error.empty() && !result.seconds.empty())
      medians[result.name] = median(result.seconds);
  }
  return medians.empty() ? "" : json::Writer().value(medians).str();
}

std::map<std::string, double> readBenchmarkSeconds(const std::string& text) {
  std::map<std::string, double> medians;
  if (text.empty()) return medians;
  const json::Document stored(text);
  for (const auto& [name, seconds] : stored.root().members())
    medians.emplace(name, seconds.number());
  return medians;
}

}  // namespace

std::vector<StoredRun> RunTable::toRuns(const std::vector<SqlRow>& rows) const {
  std::vector<StoredRun> runs;
  runs.reserve(rows.size());
  for (const SqlRow& row : rows) {
    const auto count = [&](size_t column) { return static_cast<int>(row.integer(column)); };
    const auto figure = [&](size_t column) { return row.optionalNumber(column); };
    runs.push_back({row.integer(0), row.integer(1), row.text(2), count(3), count(4) != 0,
                    count(5) != 0, count(6) != 0, static_cast<RunFormat>(count(7)), row.integer(8),
                    row.text(9), row.text(10),
                    Totals{count(11), count(12), count(13), figure(14), figure(15), figure(16),
                           figure(17), figure(18), figure(19)},
                    root_.native() + "/" + row.text(20), readBenchmarkSeconds(row.text(21))});
  }
  return runs;
}

StoredRun RunTable::insert(const fs::path& archive, const RunNote& note, const Run& run) {
  const int64_t key = note.repository.key;
  const Totals totals = totalsOf(run);
  const bool full = std::none_of(run.modules.begin(), run.modules.end(), [](const Module& module) {
    return module.status == ModuleStatus::carried;
  });
  json::Writer fields;
  writeRunFields(fields.beginObject(), run);
  fields.endObject();

  int64_t id = 0;
  index_.transaction([&] {
    id = index_.insert(
        "INSERT INTO runs VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, "
        "?, "
        "?, ?)",
        key, note.commit.sha, archiveNumber(archive), note.trusted, full, !run.failure.empty(),
        run.format, note.uploadedAt, run.toolchain, run.comparedWith, totals.modules,
        totals.rebuiltModules, totals.declarations, totals.heartbeats, totals.buildSeconds,
        totals.cpuSeconds, totals.longestPathSeconds, totals.peakMemoryBytes, totals.oleanBytes,
        archive.lexically_relative(root_).native(), writeBenchmarkSeconds(run), run.cacheDigest);
    const std::string manifest = storeModules(key, run);
    index_.execute("INSERT INTO run_contents VALUES (?, ?, ?)", id, manifest, fields.str());
    if (note.trusted && run.failure.empty()) recordChanges(key, id, manifest);
  });
  return toRuns(index_.query(kSelectRuns + "WHERE id = ?", id)).at(0);
}

std::string RunTable::storeModules(int64_t key, const Run& run) {
  std::vector<int64_t> manifest;
  for (const Module& module : run.modules) {
    const std::string encoded = encodeModule(module);
    const std::string digest = sha256(encoded).substr(0, kModuleDigestDigits);
    const auto known =
        index_.queryOne("SELECT id FROM modules WHERE repository = ? AND digest = ?", key, digest);
    const int64_t id = known ? known->integer(0)
                             : index_.insert("INSERT INTO modules VALUES (NULL, ?, ?, ?, ?)", key,
                                             digest, module.name, SqlBlob{encoded});
    manifest.push_back(id * kModuleStatuses + static_cast<int64_t>(module.status));
  }
  return fmt::format("[{}]", fmt::join(manifest, ","));
}

void RunTable::recordChanges(int64_t key, int64_t runId, const std::string& manifest) {
  const auto previous = index_.queryOne(
      "SELECT manifest FROM run_contents WHERE run = (SELECT max(id) FROM runs"
      " WHERE repository = ? AND trusted AND NOT partial AND id < ?)",
      key, runId);
  const std::string before = previous ? previous->text(0) : "[]";
  constexpr std::string_view kRecord =
      "INSERT OR REPLACE INTO module_changes SELECT repository, name, ?, iif(?, id, NULL)"
      " FROM modules WHERE id IN"
      " (SELECT value / 4 FROM json_each(?) EXCEPT SELECT value / 4 FROM json_each(?))";
  index_.execute(kRecord, runId, false, before, manifest);
  index_.execute(kRecord, runId, true, manifest, before);
}

Run RunTable::load(const StoredRun& stored) {
  const auto fields = index_.queryOne("SELECT fields FROM run_contents WHERE run = ?", stored.id);
  const std::vector<SqlRow> modules = index_.query(
      "SELECT entry.key, entry.value % 4, encoded FROM run_contents, json_each(manifest) AS entry"
      " CROSS JOIN modules ON modules.id = entry.value / 4 WHERE run = ?",
      stored.id);
  if (!fields || std::ssize(modules) != stored.totals.modules) {
    throw std::runtime_error("the index no longer has " + stored.archive.string());
  }
  Run run = readRunFields(json::Document(fields->text(0)).root());
  run.format = stored.format;
  run.modules.resize(modules.size());
  for (const SqlRow& row : modules) {
    Module& module = run.modules.at(row.integer(0)) = decodeModule(row.text(2));
    module.status = static_cast<ModuleStatus>(row.integer(1));
  }
  return run;
}

bool RunTable::contains(const fs::path& archive) {
  const fs::path relative = archive.lexically_relative(root_);
  return index_.queryOne("SELECT 1 FROM runs WHERE archive = ?", relative.native()).has_value();
}

std::vector<StoredRun> RunTable::ofCommit(int64_t key, std::string_view sha, size_t limit) {
  return toRuns(index_.query(kSelectRuns +
                                 "WHERE repository = ? AND sha = ? "
                                 "ORDER BY trusted DESC, number DESC, uploaded_at DESC LIMIT ?",
                             key, toLower(sha), limit));
}

std::vector<StoredRun> RunTable::recent(int64_t key, size_t limit) {
  return toRuns(index_.query(
      kSelectRuns + "WHERE repository = ? ORDER BY uploaded_at DESC, id DESC LIMIT ?", key, limit));
}

std::vector<StoredRun> RunTable::untrustedBefore(UnixTime time) {
  return toRuns(index_.query(kSelectRuns + "WHERE NOT trusted AND uploaded_at < ?", time));
}

std::vector<std::string> RunTable::commitsStartingWith(int64_t key, std::string_view prefix,
                                                       size_t limit) {
  return firstColumn(
      index_.query("SELECT DISTINCT sha FROM runs WHERE repository = ?1 AND sha >= ?2 AND sha < ?2 "
                   "|| '~' LIMIT ?3",
                   key, toLower(prefix), limit));
}

std::vector<std::string> RunTable::trustedCacheDigests(int64_t key, size_t limit,
                                                       std::string_view sha) {
  return firstColumn(index_.query(
      "SELECT cache_digest FROM runs WHERE repository = ? AND trusted AND cache_digest != ''"
      " GROUP BY cache_digest ORDER BY max(sha = ?) DESC, max(uploaded_at) DESC, max(id) DESC"
      " LIMIT ?",
      key, toLower(sha), limit));
}

std::vector<StoredRun> RunTable::inHistory(int64_t key) {
  return toRuns(index_.query(kSelectRuns + "WHERE repository = ? AND trusted AND NOT partial "
                                           "ORDER BY sha, trusted, number, uploaded_at",
                             key));
}

std::map<int64_t, int64_t> RunTable::moduleVersions(int64_t key, std::string_view module) {
  std::map<int64_t, int64_t> versions = {{0, 0}};
  for (const SqlRow& row :
       index_.query("SELECT run, module FROM module_changes WHERE repository = ? AND name = ?", key,
                    module)) {
    versions[row.integer(0)] = row.integer(1);
  }
  return versions;
}

Module RunTable::loadModule(int64_t version) {
  return decodeModule(
      index_.query("SELECT encoded FROM modules WHERE id = ?", version).at(0).text(0));
}

void RunTable::erase(const StoredRun& run) {
  index_.execute("DELETE FROM runs WHERE id = ?", run.id);
}

void RunTable::dropUnusedModules(int64_t key) {
  index_.execute(
      "DELETE FROM modules WHERE repository = ?1 AND id NOT IN ("
      " SELECT module FROM module_changes WHERE repository = ?1 AND module IS NOT NULL UNION"
      " SELECT value / 4 FROM runs JOIN run_contents ON run = runs.id, json_each(manifest)"
      "  WHERE repository = ?1 AND (partial OR NOT trusted))",
      key);
}

}  // namespace benchwarmer
