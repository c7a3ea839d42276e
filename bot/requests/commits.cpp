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

int pullRequestThatMerged(const Session& session, const std::string& sha) {
  const auto pulls = session.api.find(session.path("/commits/" + sha + "/pulls"));
  if (!pulls) return 0;
  for (const json::View pull : pulls->root().items()) {
    if (pull["merged_at"]) return static_cast<int>(pull["number"].integer());
  }
  return 0;
}

}  // namespace

std::optional<CommitFacts> findCommit(const Session& session, const std::string& ref) {
  try {
    const std::string path = "/commits/" + percentEncode(ref, "/") + "?per_page=1";
    return readCommitObject(session.api.get(session.path(path)).root());
  } catch (const github::Error& error) {
    if (error.status == 404 || error.status == 409 || error.status == 422) return std::nullopt;
    throw;
  }
}

void recordDefaultBranchCommit(const Session& session, CommitFacts commit) {
  const Repository stored = session.stored();
  if (!session.store.commitFacts(stored, commit.sha).title.empty()) return;
  commit.title = std::string(trim(split(commit.title, '\n').front()));
  commit.pullRequest = pullRequestInTitle(commit.title);
  if (commit.pullRequest == 0) commit.pullRequest = pullRequestThatMerged(session, commit.sha);
  session.store.describeCommits(stored, {commit});
}

json::Document readPull(const Session& session, int number) {
  // After this long, the difference is a later push whose announcement was lost.
  constexpr UnixTime kLongestLagSeconds = 900;
  json::Document pull = session.api.get(session.path(fmt::format("/pulls/{}", number)));
  const PullPush announced = session.ledger.lastPush(session.repository.id, number);
  if (pull["state"].view() == "open" && pull["head"]["sha"].view() != announced.sha &&
      currentTime() < announced.at + kLongestLagSeconds) {
    throw std::runtime_error("GitHub does not yet show the push that it announced");
  }
  return pull;
}

CommitFacts findMergeBase(const Session& session, const std::string& ref, const std::string& head) {
  const json::Document comparison = session.api.get(
      session.path(fmt::format("/compare/{}...{}?per_page=1", percentEncode(ref, "/"), head)));
  return readCommitObject(comparison["merge_base_commit"]);
}

bool isFromFork(const Session& session, json::View pull) {
  return pull["head"]["repo"]["id"].integerOr(0) != session.repository.id;
}

void useMergeBase(const Session& session, json::View pull, Request& request) {
  const std::string branch = pull["base"]["ref"].string();
  // Once it is closed, the branch may be gone, or hold the pull request's own commits.
  const std::string tip = pull["state"].view() == "open" ? branch : pull["base"]["sha"].string();
  const CommitFacts mergeBase = findMergeBase(session, tip, request.head);
  request.base = mergeBase.sha;
  request.baseOnDefaultBranch = branch == session.repository.defaultBranch;
  if (request.baseOnDefaultBranch) recordDefaultBranchCommit(session, mergeBase);
}

}  // namespace benchwarmer::bot
