#pragma once

#include <string>

#include "bot/state/context.hpp"

// One handler an event, each in its own file. A handler may run more than once for a delivery, and
// deliveries may come in any order.
namespace benchwarmer::bot {

struct Delivery {
  std::string id;
  json::View payload;
};

void handleIssueComment(const Session& session, const Delivery& delivery);
void handlePush(const Session& session, const Delivery& delivery);
void handlePullRequest(const Session& session, const Delivery& delivery);
void handleRerun(const Session& session, const Delivery& delivery);
void handleWorkflowRun(const Session& session, const Delivery& delivery);

// A merge queue pushes each commit that it wants checked to a branch of its own. Unlike the
// `merge_group` event, that push needs no further permission.
inline constexpr std::string_view kMergeQueueRefs = "refs/heads/gh-readonly-queue/";
void handleMergeQueuePush(const Session& session, const Delivery& delivery);

// Of an installation or a repository.
void handleInstallationChange(Context& bot, const Delivery& delivery);

// Stands in for a push that was never delivered.
void checkTip(const Session& session);

}  // namespace benchwarmer::bot
