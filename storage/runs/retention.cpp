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

std::vector<const HistoryPoint*> pointsWhoseStepsNeed(const std::vector<StoredRun>& runs,
                                                      const std::vector<HistoryPoint>& history) {
  std::set<std::string_view> commits;
  for (const StoredRun& run : runs) commits.insert(run.commit);
  std::vector<const HistoryPoint*> points;
  for (size_t i = 1; i < history.size(); ++i) {
    if (commits.contains(history[i].commit.sha) || commits.contains(history[i - 1].commit.sha)) {
      points.push_back(&history[i]);
    }
  }
  return points;
}

}  // namespace

size_t RunStore::pruneUntrusted(UnixTime uploadedBefore) {
  const std::vector<StoredRun> old = state_->runs.uploadedBefore(uploadedBefore, false);
  std::set<int64_t> touched;
  for (const StoredRun& run : old) {
    const std::lock_guard guard(state_->writing);
    removeArchive(run.archive);  // First, since on a full disk the index needs the room.
    state_->pruned.add(run.commit, run.number);
    state_->runs.erase(run);
    touched.insert(run.repositoryKey);
  }
  for (const int64_t key : touched) {
    const std::lock_guard guard(state_->writing);
    state_->runs.dropUnusedModules(key);
  }
  return old.size();
}

RunNote RunStore::State::noteOf(const StoredRun& run, const Repository& repository) {
  const std::optional<StoredStep> step = steps.whole(run.id);
  return {.repository = repository,
          .commit = repositories.commit(run.repositoryKey, run.commit),
          .trusted = true,
          .uploadedAt = run.uploadedAt,
          .uploadMicrosecond = run.uploadMicrosecond,
          .archiveBytes = run.archiveBytes,
          .summary = run.thinned ? runs.summaryOf(run) : "",
          .step = step ? writeStep(*step) : ""};
}

// A step cannot be worked out again once either of its runs is thinned.
void RunStore::State::keepStep(const StoredRun& run) {
  const std::lock_guard guard(writing);
  if (const auto repository = repositories.byKey(run.repositoryKey)) {
    writeNote(run.archive, noteOf(run, *repository));
  }
}

// Each part of this can be repeated, and the totals are on disk before the archive goes.
bool RunStore::State::thin(const StoredRun& run) {
  const std::lock_guard guard(writing);
  const auto repository = repositories.byKey(run.repositoryKey);
  if (!repository || run.id == runs.lastInHistory(run.repositoryKey)) return false;
  RunNote note = noteOf(run, *repository);
  note.summary = runs.summaryOf(run);
  writeNote(run.archive, note);
  fs::remove(run.archive);
  runs.thin(run);
  ++slotOf(run.repositoryKey).historyStamp;
  return true;
}

size_t RunStore::thinTrusted(UnixTime uploadedBefore, const std::stop_token& stop) {
  if (isCatchingUp()) return 0;
  compareNewCommits(stop);
  if (stop.stop_requested()) return 0;
  std::map<int64_t, std::vector<StoredRun>> byRepository;
  for (StoredRun& run : state_->runs.uploadedBefore(uploadedBefore, true)) {
    byRepository[run.repositoryKey].push_back(std::move(run));
  }
  size_t thinned = 0;
  for (auto& [key, old] : byRepository) {
    const std::vector<HistoryPoint> points = history({{}, key});
    const std::set<int64_t> kept = lastRunOfEachWeek(points);
    std::erase_if(old, [&](const StoredRun& run) { return kept.contains(run.id); });
    for (const HistoryPoint* point : pointsWhoseStepsNeed(old, points)) {
      state_->keepStep(point->run);
    }
    const size_t before = thinned;
    for (const StoredRun& run : old) {
      if (!stop.stop_requested() && state_->thin(run)) ++thinned;
    }
    const std::lock_guard guard(state_->writing);
    if (thinned > before) state_->runs.dropUnusedModules(key);
  }
  return thinned;
}

}  // namespace benchwarmer
