#include "bot/handlers/handlers.hpp"
#include "bot/requests/commits.hpp"
#include "bot/requests/open.hpp"
#include "bot/requests/weekly.hpp"

namespace benchwarmer::bot {
namespace {

void measurePushedCommit(const Session& session, const CommitFacts& commit) {
  const Request request{.origin = "push-" + commit.sha,
                        .kind = Request::Kind::commit,
                        .askedAt = currentTime(),
                        .head = commit.sha,
                        .base = commit.parent};
  if (session.ledger.requestFrom(session.repository.id, request.origin)) return;
  const std::optional<Project> project = readProject(session);
  if (!project || !project->config.enabled || !findWorkflowHost(session)) return;
  recordDefaultBranchCommit(session, commit);
  noteUnreportedPush(session, project->config);
  openRequest(session, request, *project);
}

}  // namespace

void handlePush(const Session& session, const Delivery& delivery) {
  const json::View push = delivery.payload;
  if (push["ref"].view().starts_with(kMergeQueueRefs)) {
    return handleMergeQueuePush(session, delivery);
  }
  if (push["ref"].view() != "refs/heads/" + session.repository.defaultBranch) return;
  if (push["deleted"].booleanOr(false)) return;
  // What a forced push replaced is no longer on the branch.
  const bool hasParent = !push["created"].booleanOr(false) && !push["forced"].booleanOr(false);
  measurePushedCommit(session,
                      {push["after"].string(), hasParent ? push["before"].string() : "",
                       parseTimestamp(push["head_commit"]["timestamp"].stringOr()).value_or(0),
                       push["head_commit"]["message"].stringOr()});
}

void checkTip(const Session& session) {
  const auto tip = findCommit(session, "heads/" + session.repository.defaultBranch);
  if (tip) measurePushedCommit(session, *tip);
  Branch branch = session.ledger.find<Branch>(session.repository.id).value();
  branch.checkedPush = session.repository.pushedAt;
  session.ledger.save(branch);
}

}  // namespace benchwarmer::bot
