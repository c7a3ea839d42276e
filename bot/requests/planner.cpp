#include "bot/requests/planner.hpp"

#include <algorithm>

#include "bot/requests/needs.hpp"
#include "bot/requests/project.hpp"
#include "bot/requests/sharing.hpp"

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

const StoredRun* Planner::findTrustedBaseline(const std::vector<StoredRun>& runs) const {
  const auto found = std::ranges::find_if(
      runs, [&](const StoredRun& run) { return run.trusted && isUsable(run); });
  return found == runs.end() ? nullptr : &*found;
}

// A push is never shared, since its job must leave a whole build in the cache.
void Planner::lookAhead(Effort effort) {
  const bool weekly = request_.kind == Request::Kind::weekly;
  if (!weekly && !request_.proposesChange()) return;
  const StoredRun* earlier = findTrustedBaseline(weekly ? headRuns_ : baseRuns_);
  if (runThatAnswers(effort) != 0) return;
  if (earlier != nullptr) {
    jobs_ = planSharing(scope_, orderForHead(effort), *earlier);
  } else if (request_.kind == Request::Kind::pull && effort != Effort::full) {
    // A budget is a share of the whole project's total, which only whole runs give.
    const RepositoryConfig config = parseRepositoryConfig(request_.config);
    headBringsBase_ =
        !config.budget && !findUnderWay(scope_, orderForBase(true)) && hasOwnCache(scope_, config);
  }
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
  const StoredRun* baseline = findTrustedBaseline(baseRuns_);
  request_.base.run = baseline != nullptr ? baseline->number : 0;
  if (baseline != nullptr || headBringsBase_) return;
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

Order Planner::orderForHead(Effort effort) const {
  using Work = Order::Work;
  if (request_.kind == Request::Kind::weekly) return orderFor(request_, Work::weekly);
  if (headBringsBase_) return orderFor(request_, Work::reach);
  return orderFor(request_, effort == Effort::full ? Work::full : Work::incremental);
}

// Only the job that had this base has the reruns and benchmarks that could fail the check.
int Planner::runThatAnswers(Effort effort) const {
  if (effort != Effort::reuse) return 0;
  return firstRunThat(headRuns_, [&](const StoredRun& run) {
    return isUsable(run) && (run.trusted || request_.proposesChange()) &&
           (request_.base.sha.empty() || run.comparedWith == request_.base.sha);
  });
}

// Asking again for the same thing must not throw away the work that is done.
bool Planner::takeOverShards(const Order& order) const {
  if (request_.kind != Request::Kind::pull) return false;
  for (const Request& earlier :
       scope_.ledger.requestsOnPull(request_.repositoryId, request_.asked.pullRequest)) {
    if (earlier.state != Request::State::decided) continue;
    if (earlier.outcome.kind != Request::Outcome::Kind::withdrawn) continue;
    const std::vector<Need> needs = scope_.ledger.needsOf(earlier.id);
    const Measurement* shard = findNeeded(needs, Need::Role::shard);
    if (shard == nullptr || orderFor(earlier, shard->order.work) != order) continue;
    for (const Need& need : needs) scope_.ledger.addNeed(request_.id, need);
    return true;
  }
  return false;
}

void Planner::planHead(Effort effort) const {
  request_.head.run = runThatAnswers(effort);
  const Order order = orderForHead(effort);
  if (request_.head.run != 0 || takeOverShards(order)) return;
  if (jobs_.firstLook && request_.kind == Request::Kind::pull) {
    require(scope_, request_, Need::Role::firstLook, orderFor(request_, Order::Work::firstLook));
  }
  if (jobs_.runners > 1 && !findUnderWay(scope_, order)) {
    return requireShards(scope_, request_, order, jobs_.runners);
  }
  require(scope_, request_, Need::Role::head, order, headRuns_);
}

}  // namespace benchwarmer::bot
