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
void postUnlessRefused(const Session& session, const Request& request,
                       const std::function<void()>& post) {
  try {
    post();
  } catch (const github::Error& error) {
    if (error.transient()) throw;
    session.confirmIdentity();  // If it was archived or removed, the request waits for its return.
    logWarning("GitHub refused a post", {{"repository", session.repository.fullName()},
                                         {"origin", request.origin},
                                         {"cause", error.what()}});
  }
}

void acknowledge(const Session& session, const Request& request) {
  if (request.commentId == 0 || request.kind == Request::Kind::reply) return;
  if (!request.shownStatus.empty()) return;
  postUnlessRefused(session, request, [&] { reactToCommand(session, request); });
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
void requireOneMethod(const Session& session, Request& request) {
  if (request.outcome != Request::Outcome::report || request.base.empty()) return;
  const Repository stored = session.stored();
  const auto head = session.store.findRun(stored, request.head, request.headRun);
  const auto base = session.store.findRun(stored, request.base, request.baseRun);
  if (!head || !base || head->method == base->method) return;
  if (request.baseMeasurement == 0) {
    const Planner planner(session, request, head->method);
    session.ledger.transaction([&] {
      planner.planBase();
      if (request.baseMeasurement != 0) request.outcome = Request::Outcome::waiting;
      session.ledger.save(request);
    });
    session.bot.nudge(task::kAdvanceMeasurement, request.repositoryId, request.baseMeasurement);
  } else if (request.proposesChange()) {
    request.outcome = Request::Outcome::explanation;
    request.explanation = wording::methodsDiffer(request);
  } else {
    request.base.clear();
  }
}

void showWaiting(const Session& session, Request& request, const std::string& status) {
  if (status == request.shownStatus || request.kind == Request::Kind::weekly) return;
  session.confirmIdentity();
  acknowledge(session, request);
  if (request.pullRequest != 0) {
    postUnlessRefused(session, request, [&] { postComment(session, request, status); });
  }
  if (request.shownStatus.empty()) {
    postUnlessRefused(session, request, [&] { startCheck(session, request, status); });
  }
  request.shownStatus = status;
  session.ledger.save(request);
}

Answer answerOrExplain(const Session& session, Request& request) {
  try {
    return composeAnswer(session, request);
  } catch (const InputError& error) {
    request.outcome = Request::Outcome::explanation;
    request.explanation = wording::unreadableRun(error.what());
    session.ledger.save(request);
    return composeAnswer(session, request);
  }
}

void postOutcome(const Session& session, Request& request) {
  session.confirmIdentity();
  const Answer answer = answerOrExplain(session, request);
  acknowledge(session, request);
  if (request.pullRequest != 0 && !answer.markdown.empty()) {
    postUnlessRefused(session, request, [&] { postComment(session, request, answer.markdown); });
  }
  if (hasCheck(request)) {
    postUnlessRefused(session, request, [&] { completeCheck(session, request, answer); });
  }
  if (request.kind == Request::Kind::weekly) {
    postUnlessRefused(session, request,
                      [&] { postWeeklyIssue(session, request, answer.markdown); });
  }
  request.posted = true;
  session.ledger.save(request);
  const char* outcome = request.outcome == Request::Outcome::report ? "report" : "explanation";
  countEvent(kRequestsAnswered, {{"outcome", outcome}});
  logInfo("request answered", {{"repository", session.repository.fullName()},
                               {"origin", request.origin},
                               {"outcome", outcome}});
}

}  // namespace

void advanceRequest(const Session& session, int64_t id) {
  Request request = session.ledger.find<Request>(id).value_or(Request{.posted = true});
  if (request.posted) return;
  const auto head = session.ledger.find<Measurement>(request.headMeasurement);
  const auto base = session.ledger.find<Measurement>(request.baseMeasurement);
  if (request.outcome == Request::Outcome::waiting) {
    settleOutcome(request, head.value_or(Measurement{}), base.value_or(Measurement{}));
    requireOneMethod(session, request);
    if (request.outcome == Request::Outcome::waiting) {
      return showWaiting(session, request, wording::waiting(request, head, base));
    }
    session.ledger.save(request);
  }
  for (const std::optional<Measurement>& side : {head, base}) {
    if (side && !side->ended) {
      session.bot.nudge(task::kAdvanceMeasurement, request.repositoryId, side->id);
    }
  }
  postOutcome(session, request);
}

}  // namespace benchwarmer::bot
