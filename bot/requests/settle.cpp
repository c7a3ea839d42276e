#include "bot/requests/settle.hpp"

#include "bot/posting/wording.hpp"
#include "bot/requests/needs.hpp"
#include "bot/requests/planner.hpp"

namespace benchwarmer::bot {
namespace {

void takeBase(Request& request, const Measurement& base) {
  request.base.run = base.run;
  if (base.failure.empty()) return;
  if (request.proposesChange()) return request.explain(wording::baseFailed(base.failure));
  request.base.sha.clear();
}

void takeHead(Request& request, const Measurement& head) {
  request.head.run = head.run;
  if (!head.failure.empty()) request.explain(head.failure);
}

// A runner may have a `benchwarmer` of its own, so the head's method is known only from its run.
// A stored base of another method is then replaced. One that was just measured cannot be bettered.
void reportOnOneMethod(const RepositoryScope& scope, Request& request, bool baseIsFresh) {
  const Repository stored = scope.stored();
  const auto head = scope.store.findRun(stored, request.head.sha, request.head.run);
  const auto base = request.base.sha.empty()
                        ? std::nullopt
                        : scope.store.findRun(stored, request.base.sha, request.base.run);
  if (head && base && head->method != base->method) {
    if (!baseIsFresh) {
      const Planner planner(scope, request, head->method);
      scope.ledger.transaction([&] {
        planner.planBase();
        scope.ledger.save(request);
      });
      if (request.base.run == 0 && !request.base.sha.empty()) return nudgeNeeds(scope, request);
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
  if (const Measurement* head = findNeeded(needs, Need::Role::head)) takeHead(request, *head);
  const bool hasBothSides =
      request.head.run != 0 && (request.base.run != 0 || request.base.sha.empty());
  if (request.isWaiting() && hasBothSides) reportOnOneMethod(scope, request, base != nullptr);
}

}  // namespace benchwarmer::bot
