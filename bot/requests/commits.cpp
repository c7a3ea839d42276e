#include "bot/requests/commits.hpp"

#include <fmt/format.h>

#include <map>
#include <utility>

#include "analysis/support/text.hpp"

namespace benchwarmer::bot {
namespace {

CommitFacts readCommitObject(json::View commit) {
  const std::vector<json::View> parents = commit["parents"].items();
  return {commit["sha"].string(),
          parents.empty() ? "" : parents.front()["sha"].string(),
          parseTimestamp(commit["commit"]["committer"]["date"].stringOr()).value_or(0),
          commit["commit"]["message"].stringOr(),
          0,
          commit["commit"]["author"]["name"].stringOr()};
}

// `title` may be the whole message.
CommitFacts withTitleAlone(CommitFacts commit) {
  commit.title = std::string(trim(split(commit.title, '\n').front()));
  commit.pullRequest = pullRequestInTitle(commit.title);
  return commit;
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
  commit = withTitleAlone(std::move(commit));
  if (commit.pullRequest == 0) commit.pullRequest = pullRequestThatMerged(scope, commit.sha);
  scope.store.describeCommits(stored, {commit});
}

std::vector<CommitFacts> listFirstParents(const RepositoryScope& scope, const std::string& tip,
                                          size_t limit, const std::string& stopBefore) {
  // GitHub lists the commits of merged branches too, and by date.
  constexpr size_t kMostListed = 2000;
  std::map<std::string, CommitFacts> listed;
  std::vector<CommitFacts> line;
  std::string next = tip;
  const auto wantsMore = [&] { return !next.empty() && next != stopBefore && line.size() < limit; };
  try {
    scope.api.forEachWhile(scope.path("/commits?sha=" + tip), "", [&](json::View commit) {
      listed[commit["sha"].string()] = readCommitObject(commit);
      while (wantsMore() && listed.contains(next)) next = line.emplace_back(listed[next]).parent;
      return wantsMore() && listed.size() < kMostListed;
    });
  } catch (const github::Error& error) {
    if (error.transient()) throw;
  }
  return line;
}

void recordLine(const RepositoryScope& scope, std::vector<CommitFacts> commits) {
  for (CommitFacts& commit : commits) commit = withTitleAlone(std::move(commit));
  scope.store.describeCommits(scope.stored(), commits);
}

void recordPullOf(const RepositoryScope& scope, const std::string& sha) {
  const Repository stored = scope.stored();
  if (scope.store.commitFacts(stored, sha).pullRequest != 0) return;
  scope.store.describeCommits(stored,
                              {{.sha = sha, .pullRequest = pullRequestThatMerged(scope, sha)}});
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
