#pragma once

#include <array>
#include <atomic>
#include <list>
#include <map>
#include <mutex>
#include <set>
#include <tuple>

#include "storage/runs/authority.hpp"
#include "storage/runs/pruned_runs.hpp"
#include "storage/runs/repository_table.hpp"
#include "storage/runs/run_store.hpp"
#include "storage/runs/run_table.hpp"
#include "storage/runs/step_table.hpp"
#include "storage/system/lru_cache.hpp"
#include "storage/system/turnstile.hpp"

namespace benchwarmer {

// Shared by the files that implement RunStore.
struct RunStore::State {
  // An archive that the index lacks.
  struct Pending {
    std::filesystem::path archive;
    RunNote note;
    bool inherited = false;  // It was in the index, under a repository that has been absorbed.

    bool operator<(const Pending& other) const {
      return std::tie(note.uploadedAt, note.uploadMicrosecond, archive) <
             std::tie(other.note.uploadedAt, other.note.uploadMicrosecond, other.archive);
    }
  };

  // Hints for the caches. Repositories that share a slot only make each other miss.
  struct Slot {
    std::atomic<uint64_t> historyStamp;  // Grows once a change to the history is committed.
    std::atomic<int64_t> lastLoadedRun;
    std::mutex comparing;
  };

  State(const std::filesystem::path& dataDirectory, OnSkipped onSkipped);

  // run_store.cpp
  StoredRun insert(const std::filesystem::path& archive, const RunNote& note,
                   const Artifact* artifact);  // Null if it is thinned.
  std::shared_ptr<const Artifact> remember(const StoredRun& stored, Artifact&& artifact);
  std::shared_ptr<const Artifact> recall(int64_t runId);
  std::shared_ptr<const Artifact> load(const StoredRun& run);
  int lastNumber(int64_t key, const std::string& sha);
  Slot& slotOf(int64_t key) { return slots[key % slots.size()]; }

  // catching_up.cpp
  void findPending();
  void claimPending(std::list<Pending>& found);
  void rebuildIndex();
  void noteCodecVersion();
  size_t indexPending(const std::function<bool(const Pending&)>& wanted,
                      const std::stop_token& stop = {});
  bool indexOne(const std::filesystem::path& archive);
  std::vector<StoredRun> runsOf(const Repository& repository, std::string_view commit,
                                size_t limit);

  // repository_changes.cpp. The first two need `writing` to be held.
  Repository apply(Ruling ruling);
  void absorb(const Repository& nameless, const Repository& heir);
  KnownRepositories lookUp(const RepositoryFacts& facts);
  void conceal(const Repository& repository);
  std::vector<std::filesystem::path> archivesOf(int64_t key);
  void refreshNote(const std::filesystem::path& archive, int64_t key);
  void saveChanges();
  void trySavingChanges();

  // history.cpp
  void noteHistoryChanged(int64_t key);
  std::vector<HistoryPoint> history(int64_t key, size_t limit, bool withFailures);
  StepTable::ByRun compareNeighbours(int64_t key, const std::vector<HistoryPoint>& points,
                                     const std::vector<StoredRun>& trusted,
                                     const std::stop_token& stop);
  void compareAll(int64_t key, const std::stop_token& stop);

  // retention.cpp
  RunNote noteOf(const StoredRun& run, const Repository& repository);
  void keepStep(const StoredRun& run);
  bool thin(const StoredRun& run);

  const std::filesystem::path root;
  const OnSkipped onSkipped;
  const DataDirectoryLock lock;
  const std::unique_ptr<Database> index;
  RepositoryTable repositories;
  RunTable runs;
  StepTable steps;
  PrunedRuns pruned;  // Guarded by `writing`.

  std::recursive_mutex writing;  // Held for every change to the tree, the index or `pending`.
  std::list<Pending> pending;    // Oldest first.
  std::atomic<bool> anyPending = false;
  std::atomic<uint64_t> concealments = 0;

  Turnstile reading{2};
  Turnstile loading{3};
  LruCache<int64_t, Artifact> loaded{size_t{300} << 20};
  // Also those that the cache has no room for, so that requests at one time share one copy.
  std::mutex inUseMutex;
  std::map<int64_t, std::weak_ptr<const Artifact>> inUse;
  size_t inUseAtLastSweep = 0;

  std::mutex uncomparedMutex;
  std::set<int64_t> uncompared;            // Repositories that may have neighbours without a step.
  std::atomic<bool> comparingAll = false;  // After catching up, which no page should wait for.

  // By repository, stamp, limit, and whether they have the failures.
  LruCache<std::tuple<int64_t, uint64_t, size_t, bool>, std::vector<HistoryPoint>> histories{64
                                                                                             << 20};
  std::array<Slot, 1024> slots{};
};

}  // namespace benchwarmer
