#include "bot/requests/planner.hpp"

#include <algorithm>

#include "bot/requests/needs.hpp"

namespace benchwarmer::bot {
namespace {

// The number of the first run that will do, or 0.
template <typename WillDo>
int firstRunThat(const std::vector<StoredRun>& runs, WillDo willDo) {
  const auto found = std::ranges::find_if(runs, willDo);
  return found == runs.end() ? 0 : found->number;
}

}  // namespace

Planner::Planner(const RepositoryScope& scope, Request& request, int method)
    : scope_(scope), request_(request), method_(method) {
  const Repository stored = scope.stored();
  headRuns_ = scope.store.runsOf(stored, request.head.sha);
  if (!request.base.sha.empty()) baseRuns_ = scope.store.runsOf(stored, request.base.sha);
}

Order Planner::orderForBase(bool trusted) const {
  return {.sha = request_.base.sha,
          .trusted = trusted,
          .fork = !trusted && request_.fork,
          .pullRequest = request_.asked.pullRequest,
          .config = request_.config};
}

void Planner::planBase() const {
  if (request_.base.sha.empty()) return;
  request_.base.run =
      firstRunThat(baseRuns_, [&](const StoredRun& run) { return run.trusted && isUsable(run); });
  if (request_.base.run != 0) return;
  const bool underWay = findUnderWay(scope_, orderForBase(true)).has_value();
  if (!underWay && request_.proposesChange()) {
    return request_.base.onDefaultBranch ? planTrustedBase() : planUntrustedBase();
  }
  // A push or a week needs no base, but does not lose one to a change of method.
  const auto isOfAnyMethod = [](const StoredRun& run) { return run.trusted && !run.partial; };
  if (underWay || firstRunThat(baseRuns_, isOfAnyMethod) != 0) {
    require(scope_, request_, Need::Role::base, orderForBase(true), baseRuns_);
  } else {
    request_.base.sha.clear();
  }
}

// A commit of the default branch gets its own check, and is measured even if the asker cancels.
void Planner::planTrustedBase() const {
  const Measurement measurement =
      require(scope_, request_, Need::Role::base, orderForBase(true), baseRuns_);
  Request own{.repositoryId = request_.repositoryId,
              .origin = kBaseOriginPrefix + request_.origin,
              .kind = Request::Kind::commit,
              .asked = {request_.asked.at},
              .head = {request_.base.sha},
              .config = request_.config};
  scope_.ledger.save(own);
  scope_.ledger.addNeed(own.id, {.role = Need::Role::head, .measurement = measurement});
}

// An untrusted run is a baseline only for the pull request that it was made for, or for the entry
// behind it in a merge queue, which holds its code anyway.
void Planner::planUntrustedBase() const {
  std::vector<int> own;
  if (request_.kind == Request::Kind::pull) {
    for (const Request& earlier :
         scope_.ledger.requestsOnPull(request_.repositoryId, request_.asked.pullRequest)) {
      if (earlier.base.sha == request_.base.sha) own.push_back(earlier.base.run);
    }
  } else if (const auto ahead = scope_.ledger.requestFrom(request_.repositoryId,
                                                          queueOriginOf(request_.base.sha))) {
    own.push_back(ahead->head.run);
  }
  request_.base.run = firstRunThat(baseRuns_, [&](const StoredRun& run) {
    return isUsable(run) && std::ranges::count(own, run.number) > 0;
  });
  if (request_.base.run != 0) return;
  require(scope_, request_, Need::Role::base, orderForBase(false), baseRuns_);
}

void Planner::planHead(Effort effort) const {
  using Work = Order::Work;
  const Work work = effort == Effort::full ? Work::full : Work::incremental;
  const Order order =
      orderFor(request_, request_.kind == Request::Kind::weekly ? Work::weekly : work);
  // Only the job that had this base has the reruns and benchmarks that could fail the check.
  const auto canAnswer = [&](const StoredRun& run) {
    return isUsable(run) && (run.trusted || !order.trusted) &&
           (request_.base.sha.empty() || run.comparedWith == request_.base.sha);
  };
  if (effort == Effort::reuse) request_.head.run = firstRunThat(headRuns_, canAnswer);
  if (request_.head.run == 0) require(scope_, request_, Need::Role::head, order, headRuns_);
}

}  // namespace benchwarmer::bot
