#include "bot/requests/open.hpp"

#include "analysis/conversation/replies.hpp"
#include "bot/operations/log.hpp"

namespace benchwarmer::bot {
namespace {

using Kind = Request::Kind;
using Outcome = Request::Outcome;

// Comments can be delivered out of order. Where nothing tells two apart, the earlier is `known`.
bool wasAskedLater(const Request& known, const Request& request) {
  if (known.commentId != 0 && request.commentId != 0) return known.commentId > request.commentId;
  return known.askedAt > request.askedAt;
}

void withdraw(Request& request, Kind by) {
  request.outcome = Outcome::withdrawn;
  request.explanation =
      by == Kind::cancel ? replies::cancelled(request.head) : replies::superseded(request.head);
}

// Withdraws whichever are older: the pull request's other requests, or this one. Returns how many
// others it withdrew.
int supersede(const Session& session, Request& request) {
  int withdrawn = 0;
  for (Request& other : session.ledger.requestsOnPull(request.repositoryId, request.pullRequest)) {
    if (other.kind == Kind::reply) continue;
    if (wasAskedLater(other, request)) {
      if (request.kind == Kind::pull) withdraw(request, other.kind);
    } else if (other.outcome == Outcome::waiting) {
      withdraw(other, request.kind);
      session.ledger.save(other);
      ++withdrawn;
    }
  }
  return withdrawn;
}

// Runs `prepare` and saves the request as one transaction, then sets the repository's work going.
void admitRequest(const Session& session, Request& request, const std::function<void()>& prepare) {
  request.repositoryId = session.repository.id;
  if (session.ledger.requestFrom(request.repositoryId, request.origin)) return;
  session.ledger.transaction([&] {
    prepare();
    session.ledger.save(request);
  });
  logInfo("request opened",
          {{"repository", session.repository.fullName()}, {"origin", request.origin}});
  for (const int64_t id : {request.headMeasurement, request.baseMeasurement}) {
    if (id != 0) session.bot.nudge(task::kAdvanceMeasurement, request.repositoryId, id);
  }
  for (const Request& open : session.ledger.unpostedRequests()) {
    if (open.repositoryId != request.repositoryId) continue;
    session.bot.nudge(task::kAdvanceRequest, open.repositoryId, open.id);
  }
}

}  // namespace

void openRequest(const Session& session, Request request, const Project& project, Effort effort) {
  const Planner planner(session, request);
  request.config = formatRepositoryConfig(project.config);
  admitRequest(session, request, [&] {
    if (!project.mistake.empty()) {
      request.outcome = Outcome::explanation;
      request.explanation = project.mistake;
      // The file may set a gate, which a neutral check would open.
      if (request.kind == Kind::pull) request.kind = Kind::reply;
    } else if (request.kind == Kind::pull) {
      supersede(session, request);
    }
    if (request.outcome != Outcome::waiting) return;
    planner.planBase();
    planner.planHead(effort);
  });
}

void withdrawRequest(const Session& session, const std::string& origin, std::string explanation) {
  std::optional<Request> request = session.ledger.requestFrom(session.repository.id, origin);
  if (!request || request->outcome != Outcome::waiting) return;
  request->outcome = Outcome::withdrawn;
  request->explanation = std::move(explanation);
  session.ledger.save(*request);
  session.bot.nudge(task::kAdvanceRequest, request->repositoryId, request->id);
}

void openReply(const Session& session, Request request, std::string explanation) {
  request.kind = Kind::reply;
  request.outcome = Outcome::explanation;
  request.explanation = std::move(explanation);
  admitRequest(session, request, [] {});
}

void openCancellation(const Session& session, Request request) {
  request.kind = Kind::cancel;
  request.outcome = Outcome::explanation;
  admitRequest(session, request, [&] {
    if (supersede(session, request) == 0) request.explanation = replies::nothingToCancel();
  });
}

}  // namespace benchwarmer::bot
