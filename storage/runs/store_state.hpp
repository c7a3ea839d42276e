#pragma once

#include <array>
#include <atomic>
#include <list>
#include <mutex>

#include "storage/runs/repository_table.hpp"
#include "storage/runs/run_store.hpp"
#include "storage/runs/run_table.hpp"
#include "storage/system/lru_cache.hpp"
#include "storage/system/turnstile.hpp"

namespace benchwarmer {

// Shared by the three files that implement RunStore.
struct RunStore::State {
  // An archive that the index lacks.
  struct Pending {
    std::filesystem::path archive;
    RunNote note;
    bool inherited = false;  // It was in the index, under a repository that has been absorbed.
  };

  // Hints for the caches. Repositories that share a slot only make each other miss.
  struct Slot {
    std::atomic<uint64_t> historyStamp;  // Grows once a change to the history is committed.
    std::atomic<int64_t> lastLoadedRun;
  };

  State(const std::filesystem::path& dataDirectory, OnSkipped onSkipped);

  // run_store.cpp
  StoredRun insert(const std::filesystem::path& archive, const RunNote& note,
                   const Artifact& artifact);
  std::shared_ptr<const Artifact> remember(const StoredRun& stored, Artifact&& artifact);
  Slot& slotOf(int64_t key) { return slots[key % slots.size()]; }

  // catching_up.cpp
  void findPending();
  size_t indexPending(const std::function<bool(const Pending&)>& wanted,
                      const std::stop_token& stop = {});
  bool indexOne(const std::filesystem::path& archive);
  std::vector<StoredRun> runsOf(const Repository& repository, std::string_view commit,
                                size_t limit);

  // repository_changes.cpp. The first three need `writing` to be held.
  Repository applyFacts(RepositoryFacts facts);
  Repository repositoryFor(const Upload& upload);
  void absorb(const Repository& nameless, const Repository& heir);
  std::vector<std::filesystem::path> archivesOf(int64_t key);
  void refreshNote(const std::filesystem::path& archive, int64_t key);
  void refreshStaleNotes();
  void settleChange();

  const std::filesystem::path root;
  const OnSkipped onSkipped;
  const DataDirectoryLock lock;
  const std::unique_ptr<Database> index;
  RepositoryTable repositories;
  RunTable runs;

  std::recursive_mutex writing;  // Held for every change to the tree, the index or `pending`.
  std::list<Pending> pending;    // Oldest first.
  std::atomic<bool> anyPending = false;

  Turnstile reading{2};
  Turnstile loading{2};
  LruCache<int64_t, Artifact> loaded{size_t{300} << 20};

  // By repository, stamp and limit.
  LruCache<std::tuple<int64_t, uint64_t, size_t>, std::vector<HistoryPoint>> histories{64 << 20};
  std::array<Slot, 1024> slots{};
};

}  // namespace benchwarmer
