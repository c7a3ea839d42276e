#include "bot/requests/settle.hpp"

#include "analysis/support/error.hpp"
#include "bot/posting/wording.hpp"
#include "bot/requests/needs.hpp"
#include "bot/requests/planner.hpp"
#include "bot/requests/sharing.hpp"
#include "bot/routes/workroom.hpp"
#include "storage/archive/artifact.hpp"
#include "storage/archive/parts.hpp"
#include "storage/system/files.hpp"

namespace benchwarmer::bot {
namespace {

void takeBase(Request& request, const Measurement& base) {
  request.base.run = base.run;
  if (base.failure.empty()) return;
  if (request.proposesChange()) return request.explain(wording::baseFailed(base.failure));
  request.base.sha.clear();
}

// A job that measured only what the change reaches did so on both sides. Its base is stored so that
// the report's links can open it, and is as untrusted as that job. Gives that run's number, or 0 if
// the job could not measure the base.
int storeOwnBase(const RepositoryScope& scope, const Request& request, const StoredRun& head) {
  const TemporaryDirectory spool(spoolDirectory(scope.bot.services.settings.dataDirectory));
  const fs::path archive = spool.path() / "base";
  {
    const WorkTurn turn(head);
    const std::optional<Run> base = readOwnBase(head.archive);
    if (!base && head.reachOnly) {
      throw InputError("it leaves modules out, but lacks the same part of its base");
    }
    if (!base) return 0;
    writeArtifact(archive, toArtifactFiles(*base));
  }
  return scope.addRun(request.base.sha, archive, false).number;
}

// True if the request must now wait for the base.
bool findAnotherBase(const RepositoryScope& scope, Request& request, int method) {
  const Planner planner(scope, request, method);
  scope.ledger.transaction([&] {
    planner.planBase();
    scope.ledger.save(request);
  });
  nudgeNeeds(scope, request);
  return request.base.run == 0 && !request.base.sha.empty();
}

// A runner may have a `benchwarmer` of its own, so the head's method is known only from its run.
// A stored base of another method is then replaced. One that was just measured cannot be bettered.
void reportOnOneMethod(const RepositoryScope& scope, Request& request, int method,
                       bool baseIsMeasured) {
  if (request.base.sha.empty()) return request.decide(Request::Outcome::Kind::report);
  if (request.base.run == 0 && baseIsMeasured) return;
  const auto base = scope.store.findRun(scope.stored(), request.base.sha, request.base.run);
  if (request.base.run == 0 || (base && base->method != method)) {
    if (!baseIsMeasured) {
      if (findAnotherBase(scope, request, method)) return;
    } else if (request.proposesChange()) {
      return request.explain(wording::methodsDiffer(request));
    } else {
      request.base.sha.clear();
    }
  }
  request.decide(Request::Outcome::Kind::report);
}

}  // namespace

void settleRequest(const RepositoryScope& scope, Request& request) {
  const std::vector<Need> needs = scope.ledger.needsOf(request.id);
  const Measurement* base = findNeeded(needs, Need::Role::base);
  if (base != nullptr) takeBase(request, *base);
  const Measurement* head = findNeeded(needs, Need::Role::head);
  if (head != nullptr) {
    if (!head->failure.empty()) return request.explain(head->failure);
    if (request.kind == Request::Kind::fix && head->ended()) {
      return request.decide(Request::Outcome::Kind::report);
    }
    request.head.run = head->run;
  } else if (request.head.run == 0 && request.isWaiting()) {
    advanceShards(scope, request, needs);
    if (request.head.run != 0) scope.ledger.save(request);
  }
  if (!request.isWaiting()) return;
  if (request.head.run == 0) {
    const Measurement* look = findNeeded(needs, Need::Role::firstLook);
    if (look != nullptr) takeFirstLook(scope, request, *look);
    return;
  }
  const auto run = scope.store.findRun(scope.stored(), request.head.sha, request.head.run);
  if (run && head != nullptr && head->order.work == Order::Work::reach && base == nullptr) {
    try {
      request.base.run = storeOwnBase(scope, request, *run);
    } catch (const InputError& error) {
      return request.explain(wording::unreadableRun(error.what()));
    }
    if (request.base.run != 0) return request.decide(Request::Outcome::Kind::report);
  }
  reportOnOneMethod(scope, request, run ? run->method : kMethod, base != nullptr);
}

}  // namespace benchwarmer::bot
