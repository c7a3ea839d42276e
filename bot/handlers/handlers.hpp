#pragma once

#include <string>

#include "bot/state/bot_state.hpp"

// One handler an event, each in its own file. A handler may run more than once for a delivery, and
// deliveries may come in any order.
namespace benchwarmer::bot {

struct Delivery {
  std::string id;
  json::View payload;
};

void handleIssueComment(const RepositoryScope& scope, const Delivery& delivery);
void handlePush(const RepositoryScope& scope, const Delivery& delivery);
void handlePullRequest(const RepositoryScope& scope, const Delivery& delivery);
void handleRerun(const RepositoryScope& scope, const Delivery& delivery);
void handleWorkflowRun(const RepositoryScope& scope, const Delivery& delivery);

// A merge queue pushes each commit that it wants checked to a branch of its own. Unlike the
// `merge_group` event, that push needs no further permission.
inline constexpr std::string_view kMergeQueueRefs = "refs/heads/gh-readonly-queue/";
void handleMergeQueuePush(const RepositoryScope& scope, const Delivery& delivery);

// Of an installation or a repository.
void handleInstallationChange(BotState& bot, const Delivery& delivery);

// Stands in for a push that was never delivered.
void checkTip(const RepositoryScope& scope);

}  // namespace benchwarmer::bot
