#include "bot/requests/planner.hpp"

#include <algorithm>

#include "storage/system/digest.hpp"

namespace benchwarmer::bot {
namespace {

// The number of the first run that will do, or 0.
template <typename WillDo>
int firstRunThat(const std::vector<StoredRun>& runs, WillDo willDo) {
  const auto found = std::ranges::find_if(runs, willDo);
  return found == runs.end() ? 0 : found->number;
}

bool canStandFor(const Measurement& open, const Measurement& wanted) {
  if (open.ended || open.repositoryId != wanted.repositoryId) return false;
  if (wanted.mode != Measurement::Mode::incremental && open.mode != wanted.mode) return false;
  if (!wanted.base.empty() && open.base != wanted.base) return false;
  return wanted.trusted ? open.trusted : open.pullRequest == wanted.pullRequest;
}

}  // namespace

Planner::Planner(const RepositoryScope& scope, Request& request, int method)
    : session_(scope), request_(request), method_(method) {
  const Repository stored = scope.stored();
  headRuns_ = scope.store.runsOf(stored, request.head);
  if (!request.base.empty()) baseRuns_ = scope.store.runsOf(stored, request.base);
}

void Planner::planBase() const {
  if (request_.base.empty()) return;
  request_.baseRun =
      firstRunThat(baseRuns_, [&](const StoredRun& run) { return run.trusted && isUsable(run); });
  if (request_.baseRun != 0) return;
  request_.baseMeasurement = underWay({.sha = request_.base, .trusted = true});
  if (request_.baseMeasurement != 0) return;
  if (request_.proposesChange()) {
    return request_.baseOnDefaultBranch ? planTrustedBase() : planUntrustedBase();
  }
  // A push or a week needs no base, but does not lose one to a change of method.
  if (firstRunThat(baseRuns_, [](const StoredRun& r) { return r.trusted && !r.partial; }) != 0) {
    request_.baseMeasurement = measure({.sha = request_.base, .trusted = true}, baseRuns_);
  } else {
    request_.base.clear();
  }
}

// A commit of the default branch gets its own check, and is measured even if the asker cancels.
void Planner::planTrustedBase() const {
  request_.baseMeasurement = measure({.sha = request_.base, .trusted = true}, baseRuns_);
  Request own{.repositoryId = request_.repositoryId,
              .origin = "base-of-" + request_.origin,
              .kind = Request::Kind::commit,
              .askedAt = request_.askedAt,
              .head = request_.base,
              .config = request_.config,
              .headMeasurement = request_.baseMeasurement};
  session_.ledger.save(own);
}

// An untrusted run is a baseline only for the pull request that it was made for, or for the entry
// behind it in a merge queue, which holds its code anyway.
void Planner::planUntrustedBase() const {
  std::vector<int> own;
  if (request_.kind == Request::Kind::pull) {
    for (const Request& earlier :
         session_.ledger.requestsOnPull(request_.repositoryId, request_.pullRequest)) {
      if (earlier.base == request_.base) own.push_back(earlier.baseRun);
    }
  } else if (const auto ahead =
                 session_.ledger.requestFrom(request_.repositoryId, queueOriginOf(request_.base))) {
    own.push_back(ahead->headRun);
  }
  request_.baseRun = firstRunThat(baseRuns_, [&](const StoredRun& run) {
    return isUsable(run) && std::ranges::count(own, run.number) > 0;
  });
  if (request_.baseRun != 0) return;
  request_.baseMeasurement = measure({.sha = request_.base, .fork = request_.fork}, baseRuns_);
}

void Planner::planHead(Effort effort) const {
  using Mode = Measurement::Mode;
  const bool weekly = request_.kind == Request::Kind::weekly;
  const bool trusted = !request_.proposesChange();
  // Only the job that had this base has the reruns and benchmarks that could fail the check.
  const auto canAnswer = [&](const StoredRun& run) {
    return isUsable(run) && (run.trusted || !trusted) &&
           (request_.base.empty() || run.comparedWith == request_.base);
  };
  if (effort == Effort::reuse) request_.headRun = firstRunThat(headRuns_, canAnswer);
  if (request_.headRun != 0) return;
  const Mode mode = effort == Effort::full ? Mode::full : Mode::incremental;
  request_.headMeasurement = measure({.sha = request_.head,
                                      .base = weekly ? "" : request_.base,
                                      .mode = weekly ? Mode::weekly : mode,
                                      .trusted = trusted,
                                      .fork = request_.fork},
                                     headRuns_);
}

// The id of a measurement under way that will do, or 0.
int64_t Planner::underWay(Measurement wanted) const {
  wanted.repositoryId = request_.repositoryId;
  wanted.pullRequest = request_.pullRequest;
  for (const Measurement& open : session_.ledger.measurementsOf(wanted.sha)) {
    if (canStandFor(open, wanted)) return open.id;
  }
  return 0;
}

int64_t Planner::measure(Measurement wanted, const std::vector<StoredRun>& runs) const {
  if (const int64_t id = underWay(wanted)) return id;
  wanted.repositoryId = request_.repositoryId;
  wanted.ticket = randomToken(8);
  wanted.pullRequest = request_.pullRequest;
  wanted.config = request_.config;
  wanted.createdAt = currentTime();
  for (const StoredRun& run : runs) wanted.runsBefore = std::max(wanted.runsBefore, run.number);
  session_.ledger.save(wanted);
  return wanted.id;
}

}  // namespace benchwarmer::bot
