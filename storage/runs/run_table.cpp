#include "storage/runs/run_table.hpp"

#include <fmt/format.h>

#include <unordered_map>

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

std::vector<int64_t> manifestEntries(const std::string& text) {
  std::vector<int64_t> entries;
  if (text.empty()) return entries;
  const json::Document manifest(text);
  for (const json::View entry : manifest.root().items()) entries.push_back(entry.integer());
  return entries;
}

std::string writeBenchmarkSeconds(const Run& run) {
  std::map<std::string, double> medians;
  for (const BenchmarkResult& result : run.benchmarks) {
    if (result.error.empty() && !result.seconds.empty()) {
      medians[result.name] = median(result.seconds);
    }
  }
  return medians.empty() ? "" : json::Writer().value(medians).str();
}

std::map<std::string, double> readBenchmarkSeconds(const std::string& text) {
  std::map<std::string, double> medians;
  if (text.empty()) return medians;
  const json::Document stored(text);
  for (const auto& [name, seconds] : stored.root().members()) {
    medians.emplace(name, seconds.number());
  }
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
                    Totals{{figure(14), figure(15), figure(16), figure(17), figure(18), figure(19)},
                           count(11),
                           count(12),
                           count(13)},
                    root_.native() + "/" + row.text(20), readBenchmarkSeconds(row.text(21))});
  }
  return runs;
}

StoredRun RunTable::insert(const fs::path& archive, const RunNote& note, const Artifact& artifact,
                           const std::string& manifest) {
  const Run& run = artifact.run;
  const int64_t key = note.repository.key;
  const Totals totals = totalsOf(run);
  const bool full = std::none_of(run.modules.begin(), run.modules.end(), [](const Module& module) {
    return module.status == ModuleStatus::carried;
  });
  json::Writer fields;
  writeRunFields(fields.beginObject(), run, artifact.evidence);
  fields.endObject();

  int64_t id = 0;
  index_.transaction([&] {
    id = index_.insert(
        "INSERT INTO runs VALUES"
        " (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        key, note.commit.sha, archiveNumber(archive), note.trusted, full, !run.failure.empty(),
        run.format, note.uploadedAt, run.toolchain, artifact.evidence.base, totals.modules,
        totals.rebuiltModules, totals.declarations, totals.heartbeats, totals.wallSeconds,
        totals.cpuSeconds, totals.longestPathSeconds, totals.peakMemoryBytes, totals.oleanBytes,
        archive.lexically_relative(root_).native(), writeBenchmarkSeconds(run), run.cacheDigest);

    index_.execute("INSERT INTO run_contents VALUES (?, ?, ?)", id, manifest, fields.str());
    if (note.trusted && run.failure.empty()) recordChanges(key, id, manifest);
  });
  return toRuns(index_.query(kSelectRuns + "WHERE id = ?", id)).at(0);
}

std::string RunTable::storeModules(int64_t key, const Run& run) {
  std::vector<int64_t> manifest;
  const auto storeNext = [&] {
    const Module& module = run.modules[manifest.size()];
    const std::string encoded = encodeModule(module);
    const std::string digest = sha256(encoded).substr(0, kModuleDigestDigits);
    const auto known =
        index_.queryOne("SELECT id FROM modules WHERE repository = ? AND digest = ?", key, digest);
    const int64_t id = known ? known->integer(0)
                             : index_.insert("INSERT INTO modules VALUES (NULL, ?, ?, ?, ?)", key,
                                             digest, module.name, SqlBlob{encoded});
    manifest.push_back(id * kModuleStatuses + static_cast<int64_t>(module.status));
    return known ? 0 : encoded.size();
  };
  while (manifest.size() < run.modules.size()) {
    index_.transaction([&] {
      for (size_t written = 0; written < kBytesPerFlush && manifest.size() < run.modules.size();) {
        written += storeNext();
      }
    });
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

Artifact RunTable::load(const StoredRun& stored, const Run* loaded, int64_t loadedId) {
  const auto require = [&](bool found) {
    if (!found) throw std::runtime_error("the index no longer has " + stored.archive.string());
  };
  // In one query, since the modules of a pruned run pass their ids on.
  const auto contents = index_.queryOne(
      "SELECT fields, manifest, (SELECT manifest FROM run_contents WHERE run = ?)"
      " FROM run_contents WHERE run = ?",
      loaded != nullptr ? loadedId : 0, stored.id);
  require(contents.has_value());
  std::unordered_map<int64_t, const Module*> atHand;
  if (loaded != nullptr) {
    size_t place = 0;
    for (const int64_t entry : manifestEntries(contents->text(2))) {
      atHand[entry / kModuleStatuses] = &loaded->modules.at(place++);
    }
  }

  const std::vector<int64_t> manifest = manifestEntries(contents->text(1));
  std::vector<int64_t> missing;
  for (const int64_t entry : manifest) {
    if (!atHand.contains(entry / kModuleStatuses)) missing.push_back(entry / kModuleStatuses);
  }
  std::unordered_map<int64_t, Module> decoded;
  for (const SqlRow& row :
       index_.query("SELECT id, encoded FROM modules WHERE id IN (SELECT value FROM json_each(?))",
                    json::Writer().value(missing).str())) {
    decoded.emplace(row.integer(0), decodeModule(row.text(1)));
  }
  require(decoded.size() == missing.size());

  Artifact artifact = readRunFields(json::Document(contents->text(0)).root());
  Run& run = artifact.run;
  run.format = stored.format;
  run.modules.reserve(manifest.size());
  for (const int64_t entry : manifest) {
    const int64_t id = entry / kModuleStatuses;
    run.modules.push_back(atHand.contains(id) ? Module(*atHand[id]) : std::move(decoded[id]));
    run.modules.back().status = static_cast<ModuleStatus>(entry % kModuleStatuses);
  }
  return artifact;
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
      index_.query("SELECT DISTINCT sha FROM runs"
                   " WHERE repository = ?1 AND sha >= ?2 AND sha < ?2 || '~' LIMIT ?3",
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
