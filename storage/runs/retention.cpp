// Gives up old runs, or all but their totals, where the operator has asked for that.
#include <map>
#include <set>

#include "storage/runs/store_state.hpp"
#include "storage/system/files.hpp"

namespace benchwarmer {
namespace {

// Weeks begin on Monday, and 1970 began on a Thursday.
int64_t weekNumberOf(UnixTime time) {
  constexpr UnixTime kDay = 24 * 3600;
  return (time + 3 * kDay) / (7 * kDay);
}

std::set<int64_t> lastRunOfEachWeek(const std::vector<HistoryPoint>& history) {
  std::map<int64_t, int64_t> byWeek;
  for (const HistoryPoint& point : history) {
    if (!point.run.thinned) byWeek[weekNumberOf(point.commit.committedAt)] = point.run.id;
  }
  std::set<int64_t> ids;
  for (const auto& entry : byWeek) ids.insert(entry.second);
  return ids;
}

}  // namespace

size_t RunStore::pruneUntrusted(UnixTime uploadedBefore) {
  const std::vector<StoredRun> old = state_->runs.uploadedBefore(uploadedBefore, false);
  std::set<int64_t> touched;
  for (const StoredRun& run : old) {
    const std::lock_guard guard(state_->writing);
    removeArchive(run.archive);  // First, since on a full disk the index needs the room.
    state_->runs.erase(run);
    touched.insert(run.repositoryKey);
  }
  for (const int64_t key : touched) {
    const std::lock_guard guard(state_->writing);
    state_->runs.dropUnusedModules(key);
  }
  return old.size();
}

// Each step can be repeated, and the totals are on disk before the archive goes.
bool RunStore::State::thin(const StoredRun& run) {
  const std::lock_guard guard(writing);
  const auto repository = repositories.byKey(run.repositoryKey);
  if (!repository || run.id == runs.lastInHistory(run.repositoryKey)) return false;
  RunNote note{.trusted = true,
               .uploadedAt = run.uploadedAt,
               .uploadMicrosecond = run.uploadMicrosecond,
               .archiveBytes = run.archiveBytes,
               .summary = runs.summaryOf(run)};
  note.repository = *repository;
  note.commit = repositories.commit(run.repositoryKey, run.commit);
  writeNote(run.archive, note);
  fs::remove(run.archive);
  runs.thin(run);
  ++slotOf(run.repositoryKey).historyStamp;
  return true;
}

size_t RunStore::thinTrusted(UnixTime uploadedBefore, const std::stop_token& stop) {
  if (isCatchingUp()) return 0;
  std::map<int64_t, std::vector<StoredRun>> byRepository;
  for (StoredRun& run : state_->runs.uploadedBefore(uploadedBefore, true)) {
    byRepository[run.repositoryKey].push_back(std::move(run));
  }
  size_t thinned = 0;
  for (const auto& [key, old] : byRepository) {
    const std::set<int64_t> kept = lastRunOfEachWeek(history({{}, key}));
    const size_t before = thinned;
    for (const StoredRun& run : old) {
      if (!stop.stop_requested() && !kept.contains(run.id) && state_->thin(run)) ++thinned;
    }
    const std::lock_guard guard(state_->writing);
    if (thinned > before) state_->runs.dropUnusedModules(key);
  }
  return thinned;
}

}  // namespace benchwarmer
