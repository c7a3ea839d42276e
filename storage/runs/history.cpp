// The default branch's commits in order, each compared with the one before.
#include <algorithm>
#include <utility>

#include "analysis/support/error.hpp"
#include "storage/runs/commit_order.hpp"
#include "storage/runs/steady_history.hpp"
#include "storage/runs/store_state.hpp"

namespace benchwarmer {
namespace {

// Of the point's commit, the run that says most against `base`: only a job that had that base has
// reruns, and a later run of the commit must not undo what they confirmed.
const StoredRun& witnessAgainst(const StoredRun& base, const StoredRun& own,
                                const std::vector<StoredRun>& trusted) {
  const StoredRun* witness = &own;
  for (auto run = std::ranges::lower_bound(trusted, own.commit, {}, &StoredRun::commit);
       run != trusted.end() && run->commit == own.commit; ++run) {
    const bool sameKind = !run->partial && run->method == own.method;
    if (sameKind && run->comparedWith == base.commit) witness = &*run;
  }
  return *witness;
}

}  // namespace

void RunStore::State::noteHistoryChanged(int64_t key) {
  ++slotOf(key).historyStamp;
  const std::lock_guard guard(uncomparedMutex);
  uncompared.insert(key);
}

StepTable::ByRun RunStore::State::compareNeighbours(int64_t key,
                                                    const std::vector<HistoryPoint>& points,
                                                    const std::vector<StoredRun>& trusted,
                                                    const std::stop_token& stop) {
  const std::lock_guard one(slotOf(key).comparing);
  StepTable::ByRun known = steps.withoutItems(key);
  const StoredRun* last = nullptr;
  for (const HistoryPoint& point : points) {
    if (point.run.partial || stop.stop_requested()) continue;
    const StoredRun* base = std::exchange(last, &point.run);
    if (base == nullptr || base->thinned || point.run.thinned) continue;
    const StoredRun& witness = witnessAgainst(*base, point.run, trusted);
    StoredStep& step = known[point.run.id];
    const bool sameRuns = step.baseNumber == base->number && step.headNumber == witness.number;
    if (step.base == base->commit && (sameRuns || witness.thinned)) continue;
    try {
      std::unique_lock turn(reading);
      const std::shared_ptr<const Artifact> before = load(*base);
      step = {stepBetween(before->run, *load(witness.thinned ? point.run : witness)), base->commit,
              base->number, witness.number};
      turn.unlock();
      const std::lock_guard guard(writing);
      steps.save(point.run.id, step);
    } catch (const DamagedDatabase&) {
      throw;
    } catch (const std::runtime_error&) {
      // A run cannot be read, or the disk is full. The history is still served, and the step is
      // tried again when it next changes.
    }
  }
  return known;
}

void RunStore::State::compareAll(int64_t key, const std::stop_token& stop) {
  const std::vector<StoredRun> trusted = runs.trusted(key);
  compareNeighbours(key, inCommitOrder(trusted, repositories.commits(key)), trusted, stop);
}

void RunStore::compareNewCommits(const std::stop_token& stop) {
  if (isCatchingUp()) return;
  std::unique_lock guard(state_->uncomparedMutex);
  const std::set<int64_t> keys = std::exchange(state_->uncompared, {});
  guard.unlock();
  for (const int64_t key : keys) state_->compareAll(key, stop);
  if (!state_->comparingAll.exchange(false)) return;
  for (State::Slot& slot : state_->slots) ++slot.historyStamp;
}

std::vector<HistoryPoint> RunStore::State::history(int64_t key, size_t limit, bool withFailures) {
  constexpr size_t kRoughBytesPerPoint = 1500;
  const std::tuple cacheKey{key, slotOf(key).historyStamp.load(), limit, withFailures};
  if (const auto known = histories.find(cacheKey)) return *known;
  const std::vector<StoredRun> trusted = runs.trusted(key);
  std::vector<HistoryPoint> points = inCommitOrder(trusted, repositories.commits(key));
  makeSteady(points,
             comparingAll ? steps.withoutItems(key) : compareNeighbours(key, points, trusted, {}),
             trusted);
  if (!withFailures) std::erase_if(points, [](const auto& point) { return point.run.partial; });
  const auto kept = static_cast<ptrdiff_t>(std::min(limit, points.size()));
  points.erase(points.begin(), points.end() - kept);
  points.shrink_to_fit();
  return *histories.insert(cacheKey, std::move(points), (kept + 1) * kRoughBytesPerPoint);
}

std::vector<HistoryPoint> RunStore::history(const Repository& repository, size_t limit) {
  return state_->history(repository.key, limit, false);
}

std::vector<HistoryPoint> RunStore::historyWithFailures(const Repository& repository,
                                                        size_t limit) {
  return state_->history(repository.key, limit, true);
}

std::optional<StoredRun> RunStore::measuredBefore(const Repository& repository,
                                                  const StoredRun& run) {
  const std::vector<HistoryPoint> points = historyWithFailures(repository);
  const auto own = std::ranges::find_if(
      points, [&](const HistoryPoint& point) { return point.commit.sha == run.commit; });
  for (auto point = std::reverse_iterator(own); point != points.rend(); ++point) {
    const bool isLater = own == points.end() && point->commit.committedAt > run.uploadedAt;
    if (point->run.partial || isLater) continue;
    if (point->run.thinned || point->run.method != run.method) break;
    return point->run;
  }
  return std::nullopt;
}

}  // namespace benchwarmer
