#include "analysis/support/error.hpp"
#include "bot/operations/log.hpp"
#include "bot/operations/metrics.hpp"
#include "bot/posting/answer.hpp"
#include "bot/posting/checks.hpp"
#include "bot/posting/comments.hpp"
#include "bot/posting/review.hpp"
#include "bot/posting/weekly_issue.hpp"
#include "bot/posting/wording.hpp"
#include "bot/requests/advance.hpp"
#include "bot/requests/follow_up.hpp"
#include "bot/requests/needs.hpp"
#include "bot/requests/sequence.hpp"
#include "bot/requests/settle.hpp"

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
  if (request.asked.commentId == 0 || request.kind == Request::Kind::reply) return;
  if (!request.shown.status.empty()) return;
  postUnlessRefused(scope, request, [&] { reactToCommand(scope, request); });
}

bool hasCheck(const Request& request) {
  return request.proposesChange() || request.kind == Request::Kind::commit;
}

void showWaiting(const RepositoryScope& scope, Request& request) {
  if (request.asked.pullRequest == 0 && !hasCheck(request)) return;
  const std::string status = wording::waiting(request, scope.ledger.needsOf(request.id));
  if (status == request.shown.status) return;
  scope.confirmIdentity();
  acknowledge(scope, request);
  if (request.asked.pullRequest != 0) {
    postUnlessRefused(scope, request, [&] { postComment(scope, request, status); });
  }
  if (request.shown.status.empty() && hasCheck(request)) {
    postUnlessRefused(scope, request, [&] { startCheck(scope, request, status); });
  }
  request.shown.status = status;
  scope.ledger.save(request);
}

Answer answerOrExplain(const RepositoryScope& scope, Request& request) {
  try {
    return composeAnswer(scope, request);
  } catch (const InputError& error) {
    request.explain(request.kind == Request::Kind::fix ? wording::refusedEdits(error.what())
                                                       : wording::unreadableRun(error.what()));
    scope.ledger.save(request);
    return composeAnswer(scope, request);
  }
}

// The review takes the place of the status comment, which holds the patch if GitHub takes no
// review.
void answerWithReview(const RepositoryScope& scope, const Request& request, const Answer& answer,
                      const Review& review) {
  bool reviewed = false;
  postUnlessRefused(scope, request, [&] {
    postReview(scope, request, answer);
    reviewed = true;
    removeComment(scope, request);
  });
  if (reviewed) return;
  postUnlessRefused(scope, request,
                    [&] { postComment(scope, request, review.withoutSuggestions); });
}

void postOutcome(const RepositoryScope& scope, Request& request) {
  scope.confirmIdentity();
  const Answer answer = answerOrExplain(scope, request);
  acknowledge(scope, request);
  if (answer.review) {
    answerWithReview(scope, request, answer, *answer.review);
  } else if (request.asked.pullRequest != 0 && !answer.markdown.empty()) {
    postUnlessRefused(scope, request, [&] { postComment(scope, request, answer.markdown); });
  }
  if (hasCheck(request)) {
    postUnlessRefused(scope, request, [&] { completeCheck(scope, request, answer); });
  }
  if (request.kind == Request::Kind::weekly) {
    postUnlessRefused(scope, request, [&] { postWeeklyIssue(scope, request, answer.markdown); });
  }
  if (request.kind == Request::Kind::commit || request.kind == Request::Kind::sequence) {
    followUp(scope, request);
  }
  request.state = Request::State::posted;
  request.shown = {};
  if (request.hasReport()) request.outcome.title = answer.title;
  scope.ledger.save(request);
  const char* outcome = request.hasReport() ? "report" : "explanation";
  countEvent(kRequestsAnswered, {{"outcome", outcome}});
  logInfo("request answered", {{"repository", scope.repository.fullName()},
                               {"origin", request.origin},
                               {"outcome", outcome}});
}

}  // namespace

void advanceRequest(const RepositoryScope& scope, int64_t id) {
  std::optional<Request> request = scope.ledger.find<Request>(id);
  if (!request || request->state == Request::State::posted) return;
  if (request->isWaiting()) {
    if (request->kind == Request::Kind::sequence) {
      advanceSequence(scope, *request);
    } else {
      settleRequest(scope, *request);
    }
    if (!request->isWaiting()) scope.ledger.save(*request);
  }
  // GitHub takes no post in an archived repository, so the outcome waits in case it returns.
  if (scope.repository.archived) return;
  if (request->isWaiting()) return showWaiting(scope, *request);
  nudgeNeeds(scope, *request);  // Those that no other request waits for are cancelled.
  postOutcome(scope, *request);
}

}  // namespace benchwarmer::bot
