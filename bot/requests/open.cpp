#include "bot/requests/open.hpp"

#include "analysis/conversation/replies.hpp"
#include "bot/operations/log.hpp"
#include "bot/requests/needs.hpp"

namespace benchwarmer::bot {
namespace {

using Kind = Request::Kind;
constexpr auto kWithdrawn = Request::Outcome::Kind::withdrawn;

// Comments can be delivered out of order. Where nothing tells two apart, the earlier is `known`.
bool wasAskedLater(const Request& known, const Request& request) {
  if (known.asked.commentId != 0 && request.asked.commentId != 0) {
    return known.asked.commentId > request.asked.commentId;
  }
  return known.asked.at > request.asked.at;
}

// Measuring and fixing go on side by side, and a cancellation stops both.
bool areRivals(const Request& one, const Request& other) {
  if (other.kind == Kind::reply) return false;
  return one.kind == other.kind || one.kind == Kind::cancel || other.kind == Kind::cancel;
}

void withdraw(Request& request, Kind by) {
  const std::string& sha = request.head.sha;
  request.decide(kWithdrawn,
                 by == Kind::cancel ? replies::cancelled(sha) : replies::superseded(sha));
}

// Withdraws whichever are older: the pull request's other requests, or this one. Returns how many
// others it withdrew.
int supersede(const RepositoryScope& scope, Request& request) {
  int withdrawn = 0;
  for (Request& other :
       scope.ledger.requestsOnPull(request.repositoryId, request.asked.pullRequest)) {
    if (other.id == request.id || !areRivals(request, other)) continue;
    if (wasAskedLater(other, request)) {
      if (request.kind != Kind::cancel) withdraw(request, other.kind);
    } else if (other.isWaiting()) {
      withdraw(other, request.kind);
      scope.ledger.save(other);
      ++withdrawn;
    }
  }
  return withdrawn;
}

}  // namespace

void admitRequest(const RepositoryScope& scope, Request& request,
                  const std::function<void()>& prepare) {
  request.repositoryId = scope.repository.id;
  bool isNew = false;
  scope.ledger.transaction([&] {
    isNew = !scope.ledger.requestFrom(request.repositoryId, request.origin);
    if (!isNew) return;
    scope.ledger.save(request);  // Its needs refer to its id.
    prepare();
    scope.ledger.save(request);
  });
  if (!isNew) return;
  logInfo("request opened",
          {{"repository", scope.repository.fullName()}, {"origin", request.origin}});
  nudgeNeeds(scope, request);
  for (const Request& open : scope.ledger.unpostedRequests()) {
    if (open.repositoryId != request.repositoryId) continue;
    scope.bot.nudge(Task::Kind::advanceRequest, open.repositoryId, open.id);
  }
}

void openRequest(const RepositoryScope& scope, Request request, const ProjectSettings& project,
                 Effort effort) {
  request.config = formatRepositoryConfig(project.config);
  Planner planner(scope, request);
  if (project.mistake.empty() && request.isWaiting()) planner.lookAhead(effort);
  admitRequest(scope, request, [&] {
    if (!project.mistake.empty()) {
      request.explain(project.mistake);
      // The file may set a gate, which a neutral check would open.
      if (request.kind == Kind::pull) request.kind = Kind::reply;
    } else if (request.asked.pullRequest != 0) {
      supersede(scope, request);
    }
    if (!request.isWaiting()) return;
    if (request.kind == Kind::fix) {
      require(scope, request, Need::Role::head, orderFor(request, Order::Work::fix));
      return;
    }
    planner.planBase();
    planner.planHead(effort);
  });
}

void withdrawRequest(const RepositoryScope& scope, const std::string& origin,
                     std::string explanation) {
  std::optional<Request> request = scope.ledger.requestFrom(scope.repository.id, origin);
  if (!request || !request->isWaiting()) return;
  request->decide(kWithdrawn, std::move(explanation));
  scope.ledger.save(*request);
  scope.bot.nudge(Task::Kind::advanceRequest, request->repositoryId, request->id);
}

void openReply(const RepositoryScope& scope, Request request, std::string explanation) {
  request.kind = Kind::reply;
  request.explain(std::move(explanation));
  admitRequest(scope, request, [] {});
}

void openCancellation(const RepositoryScope& scope, Request request) {
  request.kind = Kind::cancel;
  admitRequest(scope, request, [&] {
    request.explain(supersede(scope, request) == 0 ? replies::nothingToCancel() : "");
  });
}

}  // namespace benchwarmer::bot
