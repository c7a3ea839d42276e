#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "storage/runs/data_directory.hpp"
#include "storage/runs/records.hpp"

namespace benchwarmer {

// The artifact tree, which is the truth, and its index, which can be rebuilt from it.
// authority.hpp decides what each caller may change. Safe from any thread; one process at a time
// may open a data directory.
class RunStore {
 public:
  using OnSkipped = std::function<void(const std::filesystem::path&, std::string_view cause)>;

  // A missing or damaged index is begun anew: archives are then read by catchUp(), or on demand.
  explicit RunStore(const std::filesystem::path& dataDirectory, OnSkipped onSkipped = {});
  ~RunStore();

  // Indexes every archive in the tree that the index lacks, and returns how many.
  size_t catchUp(const std::stop_token& stop = {});

  // Begins the index anew, and leaves the archives to catchUp(). Other calls wait meanwhile.
  void rebuildIndex();
  // Whether a call has met damage in the index, and thrown DamagedDatabase, since then.
  bool isIndexDamaged() const;

  // Writes what conceal() or another change could not, as on a full disk. Cheap if there is none.
  void saveChanges();

  // While true, findRun() may have to read archives, and lists may be incomplete.
  bool isCatchingUp() const;

  // Grows with each change, before the call that made it returns.
  uint64_t changeCount() const;

  // Records what GitHub says, by `githubId`: so also a rename, a transfer or a change of
  // visibility. Runs stored under that name before any id was known become its own; another
  // repository that had the name keeps its runs and is gone. Cheap if nothing changed.
  Repository updateRepository(const RepositoryFacts& facts);

  // Makes it private at once, even if that cannot be written yet: the one that GitHub says has
  // turned private, or the one that an upload which says so would go to.
  void conceal(int64_t githubId);
  void conceal(const Upload& upload);

  // Hides it, until updateRepository() names it again. Its archives stay on disk.
  void removeRepository(int64_t githubId);

  // These leave out repositories that are gone. None of them checks who may read.
  std::optional<Repository> findRepository(std::string_view owner, std::string_view name);
  // Not by an id that only a limited token has stated.
  std::optional<Repository> findRepository(int64_t githubId);
  // For links: the one that has the name, or else the one that had it. Of several, the one that has
  // a run of `commit`.
  std::optional<Repository> followName(std::string_view owner, std::string_view name,
                                       std::string_view commit = "");
  std::vector<Repository> repositoriesWithRuns();  // By name.

  // Returns once the run is durable and readable. Throws InputError and keeps nothing if it is bad.
  std::pair<Repository, StoredRun> add(const Upload& upload);

  // The run to report: a trusted one before others, then a complete one, then one that has every
  // module, then the latest. Only history() shows thinned runs.
  std::optional<StoredRun> findRun(const Repository& repository, std::string_view commit);
  std::optional<StoredRun> findRun(const Repository& repository, std::string_view commit,
                                   int number);
  // The one to report comes first.
  std::vector<StoredRun> runsOf(const Repository& repository, std::string_view commit);
  // The one measured commit that starts so, if there is exactly one.
  std::optional<std::string> expandCommit(const Repository& repository, std::string_view prefix);
  // Trusted or not, the latest upload first.
  std::vector<StoredRun> recentRuns(const Repository& repository, size_t limit);

  // Recently used runs are kept in memory. Throws InputError for a thinned one.
  std::shared_ptr<const Artifact> load(const StoredRun& run);

  // What GitHub says. It may come before or after a commit's upload, or without one. Empty fields
  // erase nothing.
  void describeCommits(const Repository& repository, const std::vector<CommitFacts>& commits);
  CommitFacts commitFacts(const Repository& repository, std::string_view commit);

  // Each commit's latest complete, trusted run, oldest commit first; only the last `limit`. It
  // first compares those neighbours that compareNewCommits() has not yet got to.
  std::vector<HistoryPoint> history(const Repository& repository, size_t limit = SIZE_MAX);
  // The same, with the commits whose trusted runs all failed.
  std::vector<HistoryPoint> historyWithFailures(const Repository& repository,
                                                size_t limit = SIZE_MAX);

  // Does history()'s slow part ahead of it. Cheap if no history has changed.
  void compareNewCommits(const std::stop_token& stop = {});

  // The nearest earlier run in history that `run` can be compared with. If it is unknown where its
  // commit stands, as for a pull request's, that is the latest from before its upload.
  std::optional<StoredRun> measuredBefore(const Repository& repository, const StoredRun& run);

  // The points of history() that have the module, or, if one is named, its declaration, under this
  // name or one that it had earlier or later.
  std::vector<CostPoint> costHistory(const Repository& repository, std::string_view module,
                                     std::string_view declaration = "");

  // Of the build caches that trusted runs saved: those of `commit` first, then the latest. There
  // are no more than a workflow can ask the Actions cache for.
  std::vector<std::string> trustedCacheDigests(const Repository& repository,
                                               std::string_view commit);

  // Deletes untrusted runs, archives and all, and returns how many.
  size_t pruneUntrusted(UnixTime uploadedBefore);

  // Deletes all but the totals of trusted runs, and returns how many. The last commit of each week
  // stays whole.
  size_t thinTrusted(UnixTime uploadedBefore, const std::stop_token& stop = {});

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace benchwarmer
