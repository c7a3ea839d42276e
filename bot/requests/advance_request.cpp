#include "analysis/support/error.hpp"
#include "bot/operations/log.hpp"
#include "bot/operations/metrics.hpp"
#include "bot/posting/answer.hpp"
#include "bot/posting/checks.hpp"
#include "bot/posting/comments.hpp"
#include "bot/posting/weekly_issue.hpp"
#include "bot/posting/wording.hpp"
#include "bot/requests/advance.hpp"
#include "bot/requests/planner.hpp"

namespace benchwarmer::bot {
namespace {

constexpr MetricName kRequestsAnswered{"bot_requests_total", "Requests answered, by outcome."};

// One thing that GitHub refuses for good, such as a comment on a locked pull request, must not
// keep the others from being posted.
void postUnlessRefused(const RepositoryScope& scope, const Request& request,
                       const std::function<void()>& post) {
  try {
    post();
  } catch (const github::Error& error) {
    if (error.transient()) throw;
    scope.confirmIdentity();  // If it was archived or removed, the request waits for its return.
    logWarning("GitHub refused a post", {{"repository", scope.repository.fullName()},
                                         {"origin", request.origin},
                                         {"cause", error.what()}});
  }
}

void acknowledge(const RepositoryScope& scope, const Request& request) {
  if (request.commentId == 0 || request.kind == Request::Kind::reply) return;
  if (!request.shownStatus.empty()) return;
  postUnlessRefused(scope, request, [&] { reactToCommand(scope, request); });
}

bool hasCheck(const Request& request) {
  return request.proposesChange() || request.kind == Request::Kind::commit;
}

void settleOutcome(Request& request, const Measurement& head, const Measurement& base) {
  if (head.run != 0) request.headRun = head.run;
  if (base.run != 0) request.baseRun = base.run;
  const bool baseFailed = !base.failure.empty();
  if (baseFailed && !request.proposesChange()) request.base.clear();
  if (!head.failure.empty() || (baseFailed && !request.base.empty())) {
    request.outcome = Request::Outcome::explanation;
    request.explanation = head.failure.empty() ? wording::baseFailed(base.failure) : head.failure;
  } else if (request.headRun != 0 && (request.baseRun != 0 || request.base.empty())) {
    request.outcome = Request::Outcome::report;
  }
}

// A runner may have a `benchwarmer` of its own, so the head's method is known only from its run.
// A stored base of another method is then replaced. One that was just measured cannot be bettered.
void requireOneMethod(const RepositoryScope& scope, Request& request) {
  if (request.outcome != Request::Outcome::report || request.base.empty()) return;
  const Repository stored = scope.stored();
  const auto head = scope.store.findRun(stored, request.head, request.headRun);
  const auto base = scope.store.findRun(stored, request.base, request.baseRun);
  if (!head || !base || head->method == base->method) return;
  if (request.baseMeasurement == 0) {
    const Planner planner(scope, request, head->method);
    scope.ledger.transaction([&] {
      planner.planBase();
      if (request.baseMeasurement != 0) request.outcome = Request::Outcome::waiting;
      scope.ledger.save(request);
    });
    scope.bot.nudge(task::kAdvanceMeasurement, request.repositoryId, request.baseMeasurement);
  } else if (request.proposesChange()) {
    request.outcome = Request::Outcome::explanation;
    request.explanation = wording::methodsDiffer(request);
  } else {
    request.base.clear();
  }
}

void showWaiting(const RepositoryScope& scope, Request& request, const std::string& status) {
  if (status == request.shownStatus || request.kind == Request::Kind::weekly) return;
  scope.confirmIdentity();
  acknowledge(scope, request);
  if (request.pullRequest != 0) {
    postUnlessRefused(scope, request, [&] { postComment(scope, request, status); });
  }
  if (request.shownStatus.empty()) {
    postUnlessRefused(scope, request, [&] { startCheck(scope, request, status); });
  }
  request.shownStatus = status;
  scope.ledger.save(request);
}

Answer answerOrExplain(const RepositoryScope& scope, Request& request) {
  try {
    return composeAnswer(scope, request);
  } catch (const InputError& error) {
    request.outcome = Request::Outcome::explanation;
    request.explanation = wording::unreadableRun(error.what());
    scope.ledger.save(request);
    return composeAnswer(scope, request);
  }
}

void postOutcome(const RepositoryScope& scope, Request& request) {
  scope.confirmIdentity();
  const Answer answer = answerOrExplain(scope, request);
  acknowledge(scope, request);
  if (request.pullRequest != 0 && !answer.markdown.empty()) {
    postUnlessRefused(scope, request, [&] { postComment(scope, request, answer.markdown); });
  }
  if (hasCheck(request)) {
    postUnlessRefused(scope, request, [&] { completeCheck(scope, request, answer); });
  }
  if (request.kind == Request::Kind::weekly) {
    postUnlessRefused(scope, request, [&] { postWeeklyIssue(scope, request, answer.markdown); });
  }
  request.posted = true;
  scope.ledger.save(request);
  const char* outcome = request.outcome == Request::Outcome::report ? "report" : "explanation";
  countEvent(kRequestsAnswered, {{"outcome", outcome}});
  logInfo("request answered", {{"repository", scope.repository.fullName()},
                               {"origin", request.origin},
                               {"outcome", outcome}});
}

}  // namespace

void advanceRequest(const RepositoryScope& scope, int64_t id) {
  Request request = scope.ledger.find<Request>(id).value_or(Request{.posted = true});
  if (request.posted) return;
  const auto head = scope.ledger.find<Measurement>(request.headMeasurement);
  const auto base = scope.ledger.find<Measurement>(request.baseMeasurement);
  if (request.outcome == Request::Outcome::waiting) {
    settleOutcome(request, head.value_or(Measurement{}), base.value_or(Measurement{}));
    requireOneMethod(scope, request);
    if (request.outcome == Request::Outcome::waiting) {
      return showWaiting(scope, request, wording::waiting(request, head, base));
    }
    scope.ledger.save(request);
  }
  for (const std::optional<Measurement>& side : {head, base}) {
    if (side && !side->ended) {
      scope.bot.nudge(task::kAdvanceMeasurement, request.repositoryId, side->id);
    }
  }
  postOutcome(scope, request);
}

}  // namespace benchwarmer::bot
