#pragma once

#include <optional>
#include <vector>

#include "storage/database/database.hpp"
#include "storage/runs/artifact_tree.hpp"
#include "storage/runs/module_table.hpp"

namespace benchwarmer {

// The index's rows on runs. `key` is a repository's.
class RunTable {
 public:
  RunTable(Database& index, std::filesystem::path root)
      : modules(index), index_(index), root_(std::move(root)) {}

  // `versions` are what `modules` gave for the artifact's modules.
  StoredRun insert(const std::filesystem::path& archive, const RunNote& note,
                   const Artifact& artifact, const ModuleTable::Versions& versions);
  StoredRun insertThinned(const std::filesystem::path& archive, const RunNote& note);
  // Modules that it has in common with `loaded`, the run whose id is `loadedId`, are taken from
  // there. Nothing if the index no longer has the run.
  std::optional<Artifact> load(const StoredRun& run, const Run* loaded, int64_t loadedId);

  // These leave out thinned runs.
  std::vector<StoredRun> ofCommit(int64_t key, std::string_view sha, size_t limit = SIZE_MAX);
  std::vector<StoredRun> recent(int64_t key, size_t limit);
  std::vector<StoredRun> uploadedBefore(UnixTime time, bool trusted);
  std::vector<std::string> commitsStartingWith(int64_t key, std::string_view prefix, size_t limit);
  std::vector<std::string> trustedCacheDigests(int64_t key, size_t limit, std::string_view sha);

  bool contains(const std::filesystem::path& archive);
  std::vector<std::filesystem::path> archives(int64_t key);
  std::vector<std::filesystem::path> archives(int64_t key, std::string_view sha);
  // The highest that the commit has, or 0.
  int lastNumber(int64_t key, std::string_view sha);
  // By commit, and of each commit the partial ones first and the latest last.
  std::vector<StoredRun> trusted(int64_t key);
  // Of the complete ones, the one that was indexed last, which may not be thinned. 0 if there is
  // none.
  int64_t lastInHistory(int64_t key);
  std::string summaryOf(const StoredRun& run);

  // After these two, the run's modules stay until dropUnusedModules().
  void erase(const StoredRun& run);  // Not for a run in history.
  void thin(const StoredRun& run);
  void dropUnusedModules(int64_t key);

  ModuleTable modules;

 private:
  int64_t insertRow(const std::filesystem::path& archive, const RunNote& note,
                    const std::string& summary, const std::string& cacheDigest);
  template <typename... Arguments>
  std::vector<StoredRun> select(std::string_view condition, const Arguments&... arguments);
  ModuleTable::Versions versionsOf(int64_t runId);

  Database& index_;
  std::filesystem::path root_;
};

}  // namespace benchwarmer
