#include "bot/requests/commits.hpp"

#include <fmt/format.h>

#include "analysis/support/text.hpp"

namespace benchwarmer::bot {
namespace {

CommitFacts readCommitObject(json::View commit) {
  const std::vector<json::View> parents = commit["parents"].items();
  return {commit["sha"].string(), parents.empty() ? "" : parents.front()["sha"].string(),
          parseTimestamp(commit["commit"]["committer"]["date"].stringOr()).value_or(0),
          commit["commit"]["message"].stringOr()};
}

// GitHub writes "Title (#12)" when it squashes, and "Merge pull request #12 from ..." for a merge.
int pullRequestInTitle(std::string_view title) {
  std::string_view digits;
  if (consumePrefix(title, "Merge pull request #")) {
    digits = title.substr(0, title.find(' '));
  } else if (const size_t start = title.rfind("(#"); start != title.npos && title.ends_with(')')) {
    digits = title.substr(start + 2, title.size() - start - 3);
  }
  const double number = parseNumber(digits).value_or(0);
  return number > 0 && number < 1e9 ? static_cast<int>(number) : 0;
}

int pullRequestThatMerged(const RepositoryScope& scope, const std::string& sha) {
  const auto pulls = scope.api.find(scope.path("/commits/" + sha + "/pulls"));
  if (!pulls) return 0;
  for (const json::View pull : pulls->root().items()) {
    if (pull["merged_at"]) return static_cast<int>(pull["number"].integer());
  }
  return 0;
}

}  // namespace

std::optional<CommitFacts> findCommit(const RepositoryScope& scope, const std::string& ref) {
  try {
    const std::string path = "/commits/" + percentEncode(ref, "/") + "?per_page=1";
    return readCommitObject(scope.api.get(scope.path(path)).root());
  } catch (const github::Error& error) {
    if (error.status == 404 || error.status == 409 || error.status == 422) return std::nullopt;
    throw;
  }
}

void recordDefaultBranchCommit(const RepositoryScope& scope, CommitFacts commit) {
  const Repository stored = scope.stored();
  if (!scope.store.commitFacts(stored, commit.sha).title.empty()) return;
  commit.title = std::string(trim(split(commit.title, '\n').front()));
  commit.pullRequest = pullRequestInTitle(commit.title);
  if (commit.pullRequest == 0) commit.pullRequest = pullRequestThatMerged(scope, commit.sha);
  scope.store.describeCommits(stored, {commit});
}

json::Document readPull(const RepositoryScope& scope, int number) {
  // After this long, the difference is a later push whose announcement was lost.
  constexpr UnixTime kLongestLagSeconds = 900;
  json::Document pull = scope.api.get(scope.path(fmt::format("/pulls/{}", number)));
  const PullPush announced = scope.ledger.lastPush(scope.repository.id, number);
  if (pull["state"].view() == "open" && pull["head"]["sha"].view() != announced.sha &&
      currentTime() < announced.at + kLongestLagSeconds) {
    throw std::runtime_error("GitHub does not yet show the push that it announced");
  }
  return pull;
}

CommitFacts findMergeBase(const RepositoryScope& scope, const std::string& ref,
                          const std::string& head) {
  const json::Document comparison = scope.api.get(
      scope.path(fmt::format("/compare/{}...{}?per_page=1", percentEncode(ref, "/"), head)));
  return readCommitObject(comparison["merge_base_commit"]);
}

bool isFromFork(const RepositoryScope& scope, json::View pull) {
  return pull["head"]["repo"]["id"].integerOr(0) != scope.repository.id;
}

void useMergeBase(const RepositoryScope& scope, json::View pull, Request& request) {
  const std::string branch = pull["base"]["ref"].string();
  // Once it is closed, the branch may be gone, or hold the pull request's own commits.
  const std::string tip = pull["state"].view() == "open" ? branch : pull["base"]["sha"].string();
  const CommitFacts mergeBase = findMergeBase(scope, tip, request.head.sha);
  request.base.sha = mergeBase.sha;
  request.base.onDefaultBranch = branch == scope.repository.defaultBranch;
  if (request.base.onDefaultBranch) recordDefaultBranchCommit(scope, mergeBase);
}

}  // namespace benchwarmer::bot
