#include "bot/handlers/handlers.hpp"
#include "bot/requests/commits.hpp"
#include "bot/requests/open.hpp"
#include "bot/requests/weekly.hpp"

namespace benchwarmer::bot {
namespace {

void measurePushedCommit(const RepositoryScope& scope, const CommitFacts& commit) {
  const Request request{.origin = "push-" + commit.sha,
                        .kind = Request::Kind::commit,
                        .asked = {currentTime()},
                        .head = {commit.sha},
                        .base = {commit.parent}};
  if (scope.ledger.requestFrom(scope.repository.id, request.origin)) return;
  const std::optional<ProjectSettings> project = surveyRepository(scope);
  if (!project || !project->config.enabled || !findWorkflowHost(scope)) return;
  recordDefaultBranchCommit(scope, commit);
  noteUnreportedPush(scope, project->config);
  openRequest(scope, request, *project);
}

}  // namespace

void handlePush(const RepositoryScope& scope, const Delivery& delivery) {
  const json::View push = delivery.payload;
  if (push["ref"].view().starts_with(kMergeQueueRefs)) {
    return handleMergeQueuePush(scope, delivery);
  }
  if (push["ref"].view() != "refs/heads/" + scope.repository.defaultBranch) return;
  if (push["deleted"].booleanOr(false)) return;
  // What a forced push replaced is no longer on the branch.
  const bool hasParent = !push["created"].booleanOr(false) && !push["forced"].booleanOr(false);
  measurePushedCommit(scope,
                      {push["after"].string(), hasParent ? push["before"].string() : "",
                       parseTimestamp(push["head_commit"]["timestamp"].stringOr()).value_or(0),
                       push["head_commit"]["message"].stringOr(), 0,
                       push["head_commit"]["author"]["name"].stringOr()});
}

void checkTip(const RepositoryScope& scope) {
  const auto tip = findCommit(scope, "heads/" + scope.repository.defaultBranch);
  if (tip) measurePushedCommit(scope, *tip);
  Branch branch = scope.ledger.find<Branch>(scope.repository.id).value();
  branch.checkedPush = scope.repository.pushedAt;
  scope.ledger.save(branch);
}

}  // namespace benchwarmer::bot
