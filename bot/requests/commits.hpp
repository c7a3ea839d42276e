#pragma once

#include <optional>
#include <string>
#include <vector>

#include "bot/state/bot_state.hpp"

// What the bot asks GitHub about commits.
namespace benchwarmer::bot {

// Nothing if `ref` names no commit.
std::optional<CommitFacts> findCommit(const RepositoryScope& scope, const std::string& ref);

// Tells the run store of a commit on the default branch, and of the pull request that it came from.
// `title` may be the whole message.
void recordDefaultBranchCommit(const RepositoryScope& scope, CommitFacts commit);

// `tip`, its first parent, and so on: at most `limit` commits, and none from `stopBefore` on. They
// are fewer if GitHub no longer has them.
std::vector<CommitFacts> listFirstParents(const RepositoryScope& scope, const std::string& tip,
                                          size_t limit, const std::string& stopBefore = "");

// Tells the run store of these at one stroke. A pull request that the title does not name takes a
// call to find, which is left to recordPullOf().
void recordLine(const RepositoryScope& scope, std::vector<CommitFacts> commits);
void recordPullOf(const RepositoryScope& scope, const std::string& sha);

// GitHub's pull request object. It can lag behind a push that was already announced, and then this
// throws, so that the job starts again.
json::Document readPull(const RepositoryScope& scope, int number);

// The commit that both stem from.
CommitFacts findMergeBase(const RepositoryScope& scope, const std::string& ref,
                          const std::string& head);

// Sets the request's base, given its head. `pull` is GitHub's pull request object.
void useMergeBase(const RepositoryScope& scope, json::View pull, Request& request);

bool isFromFork(const RepositoryScope& scope, json::View pull);

}  // namespace benchwarmer::bot
