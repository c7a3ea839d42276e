#include "analysis/support/text.hpp"
#include "bot/handlers/handlers.hpp"
#include "bot/posting/wording.hpp"
#include "bot/requests/commits.hpp"
#include "bot/requests/open.hpp"
#include "config/rules.hpp"

namespace benchwarmer::bot {
namespace {

// From a branch named gh-readonly-queue/BRANCH/pr-NUMBER-BASE.
struct QueueEntry {
  std::string branch;
  std::string pullRequest;
  std::string base;  // The branch's tip, or the commit of the entry ahead. Empty if not named.
};

QueueEntry readQueueEntry(std::string_view ref) {
  consumePrefix(ref, kMergeQueueRefs);
  QueueEntry entry{std::string(ref.substr(0, ref.rfind('/')))};
  const std::vector<std::string_view> words = split(split(ref, '/').back(), '-');
  if (words.size() == 3 && parseNumber(words[1]) && isCommitSha(words[2])) {
    entry.pullRequest = words[1];
    entry.base = words[2];
  }
  return entry;
}

// The commit also holds the entries ahead of it. Whatever is not known counts as a fork's.
bool mayHoldForkCode(const RepositoryScope& scope, const QueueEntry& entry, bool isFirst) {
  if (entry.pullRequest.empty()) return true;
  const auto pull = scope.api.find(scope.path("/pulls/" + entry.pullRequest));
  if (!pull || isFromFork(scope, pull->root())) return true;
  const auto ahead = scope.ledger.requestFrom(scope.repository.id, queueOriginOf(entry.base));
  return !isFirst && (!ahead || ahead->fork);
}

void placeInQueue(const RepositoryScope& scope, const QueueEntry& entry, Request& request) {
  const CommitFacts merged = findMergeBase(scope, entry.branch, request.head.sha);
  const bool isFirst = entry.base.empty() || entry.base == merged.sha;
  request.base.sha = entry.base.empty() ? merged.sha : entry.base;
  request.base.onDefaultBranch = isFirst && entry.branch == scope.repository.defaultBranch;
  if (request.base.onDefaultBranch) recordDefaultBranchCommit(scope, merged);
  request.fork = mayHoldForkCode(scope, entry, isFirst);
}

}  // namespace

void handleMergeQueuePush(const RepositoryScope& scope, const Delivery& delivery) {
  const json::View push = delivery.payload;
  if (push["deleted"].booleanOr(false)) {
    const std::string sha = push["before"].string();
    return withdrawRequest(scope, queueOriginOf(sha), wording::leftQueue(sha));
  }
  const std::optional<ProjectSettings> project = readProject(scope);
  if (!project || !project->config.enabled) return;
  Request request{.origin = queueOriginOf(push["after"].string()),
                  .kind = Request::Kind::mergeQueue,
                  .asked = {currentTime()},
                  .head = {push["after"].string()}};
  placeInQueue(scope, readQueueEntry(push["ref"].view()), request);
  if (!gateOf(project->config).isSet()) {
    request.decide(Request::Outcome::Kind::waived, wording::queueHasNoGate());
  }
  openRequest(scope, request, *project);
}

}  // namespace benchwarmer::bot
