#pragma once

#include <functional>
#include <string>

#include "bot/requests/planner.hpp"
#include "bot/requests/project.hpp"
#include "bot/state/bot_state.hpp"

// How requests begin. All of these only write to the ledger, at one stroke, and do nothing for an
// origin that is already there.
namespace benchwarmer::bot {

inline constexpr const char* kRerunOriginPrefix = "rerun-";

// Saves the request, with what `prepare` makes of it, and sets the repository's work going.
void admitRequest(const RepositoryScope& scope, Request& request,
                  const std::function<void()>& prepare);

// Finds each side a run or a measurement, and supersedes older requests on the pull request.
void openRequest(const RepositoryScope& scope, Request request, const ProjectSettings& project,
                 Effort effort = Effort::reuse);

// Withdraws the request of that origin, if it is still waiting.
void withdrawRequest(const RepositoryScope& scope, const std::string& origin,
                     std::string explanation);

// Answers a comment with these words, and measures nothing.
void openReply(const RepositoryScope& scope, Request request, std::string explanation);

// Withdraws what was asked on the pull request before it.
void openCancellation(const RepositoryScope& scope, Request request);

}  // namespace benchwarmer::bot
