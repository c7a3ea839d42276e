#pragma once

#include <map>
#include <optional>
#include <vector>

#include "storage/database/database.hpp"
#include "storage/runs/artifact_tree.hpp"

namespace benchwarmer {

// The index's rows on runs and their modules. `key` is a repository's.
class RunTable {
 public:
  RunTable(Database& index, std::filesystem::path root) : index_(index), root_(std::move(root)) {}

  // Commits a little at a time, and returns the manifest. Until insert() has been given that, the
  // modules count as unused.
  std::string storeModules(int64_t key, const Run& run);
  StoredRun insert(const std::filesystem::path& archive, const RunNote& note,
                   const Artifact& artifact, const std::string& manifest);
  // Modules that it has in common with `loaded`, the run whose id is `loadedId`, are taken from
  // there.
  Artifact load(const StoredRun& run, const Run* loaded = nullptr, int64_t loadedId = 0);

  bool contains(const std::filesystem::path& archive);
  std::vector<StoredRun> ofCommit(int64_t key, std::string_view sha, size_t limit = SIZE_MAX);
  std::vector<StoredRun> recent(int64_t key, size_t limit = SIZE_MAX);
  std::vector<StoredRun> untrustedBefore(UnixTime time);
  std::vector<std::string> commitsStartingWith(int64_t key, std::string_view prefix, size_t limit);
  std::vector<std::string> trustedCacheDigests(int64_t key, size_t limit, std::string_view sha);

  // The complete, trusted runs: by commit, and each commit's latest last.
  std::vector<StoredRun> inHistory(int64_t key);

  // From each run id on, until the next, the runs in history have that version of the module.
  // Version 0 means that they lack it.
  std::map<int64_t, int64_t> moduleVersions(int64_t key, std::string_view module);
  Module loadModule(int64_t version);

  // Not for a run in history. Its modules stay until dropUnusedModules().
  void erase(const StoredRun& run);
  void dropUnusedModules(int64_t key);

 private:
  std::vector<StoredRun> toRuns(const std::vector<SqlRow>& rows) const;
  void recordChanges(int64_t key, int64_t runId, const std::string& manifest);

  Database& index_;
  std::filesystem::path root_;
};

}  // namespace benchwarmer
