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
int supersede(const RepositoryScope& scope, Request& request) {
  int withdrawn = 0;
  for (Request& other : scope.ledger.requestsOnPull(request.repositoryId, request.pullRequest)) {
    if (other.kind == Kind::reply) continue;
    if (wasAskedLater(other, request)) {
      if (request.kind == Kind::pull) withdraw(request, other.kind);
    } else if (other.outcome == Outcome::waiting) {
      withdraw(other, request.kind);
      scope.ledger.save(other);
      ++withdrawn;
    }
  }
  return withdrawn;
}

// Runs `prepare` and saves the request as one transaction, then sets the repository's work going.
void admitRequest(const RepositoryScope& scope, Request& request,
                  const std::function<void()>& prepare) {
  request.repositoryId = scope.repository.id;
  if (scope.ledger.requestFrom(request.repositoryId, request.origin)) return;
  scope.ledger.transaction([&] {
    prepare();
    scope.ledger.save(request);
  });
  logInfo("request opened",
          {{"repository", scope.repository.fullName()}, {"origin", request.origin}});
  for (const int64_t id : {request.headMeasurement, request.baseMeasurement}) {
    if (id != 0) scope.bot.nudge(task::kAdvanceMeasurement, request.repositoryId, id);
  }
  for (const Request& open : scope.ledger.unpostedRequests()) {
    if (open.repositoryId != request.repositoryId) continue;
    scope.bot.nudge(task::kAdvanceRequest, open.repositoryId, open.id);
  }
}

}  // namespace

void openRequest(const RepositoryScope& scope, Request request, const ProjectSettings& project,
                 Effort effort) {
  const Planner planner(scope, request);
  request.config = formatRepositoryConfig(project.config);
  admitRequest(scope, request, [&] {
    if (!project.mistake.empty()) {
      request.outcome = Outcome::explanation;
      request.explanation = project.mistake;
      // The file may set a gate, which a neutral check would open.
      if (request.kind == Kind::pull) request.kind = Kind::reply;
    } else if (request.kind == Kind::pull) {
      supersede(scope, request);
    }
    if (request.outcome != Outcome::waiting) return;
    planner.planBase();
    planner.planHead(effort);
  });
}

void withdrawRequest(const RepositoryScope& scope, const std::string& origin,
                     std::string explanation) {
  std::optional<Request> request = scope.ledger.requestFrom(scope.repository.id, origin);
  if (!request || request->outcome != Outcome::waiting) return;
  request->outcome = Outcome::withdrawn;
  request->explanation = std::move(explanation);
  scope.ledger.save(*request);
  scope.bot.nudge(task::kAdvanceRequest, request->repositoryId, request->id);
}

void openReply(const RepositoryScope& scope, Request request, std::string explanation) {
  request.kind = Kind::reply;
  request.outcome = Outcome::explanation;
  request.explanation = std::move(explanation);
  admitRequest(scope, request, [] {});
}

void openCancellation(const RepositoryScope& scope, Request request) {
  request.kind = Kind::cancel;
  request.outcome = Outcome::explanation;
  admitRequest(scope, request, [&] {
    if (supersede(scope, request) == 0) request.explanation = replies::nothingToCancel();
  });
}

}  // namespace benchwarmer::bot
