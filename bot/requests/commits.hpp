#pragma once

#include <optional>
#include <string>

#include "bot/state/context.hpp"

// What the bot asks GitHub about commits.
namespace benchwarmer::bot {

// Nothing if `ref` names no commit.
std::optional<CommitFacts> findCommit(const Session& session, const std::string& ref);

// Tells the run store of a commit on the default branch, and of the pull request that it came from.
// `title` may be the whole message.
void recordDefaultBranchCommit(const Session& session, CommitFacts commit);

// Sets the request's base, given its head. `pull` is GitHub's pull request object.
void useMergeBase(const Session& session, json::View pull, Request& request);

bool isFromFork(const Session& session, json::View pull);

}  // namespace benchwarmer::bot
