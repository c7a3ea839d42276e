#pragma once

#include "bot/state/bot_state.hpp"
#include "config/repository_config.hpp"

// A push to the default branch makes a weekly issue owed, at the next slot.
namespace benchwarmer::bot {

void noteUnreportedPush(const RepositoryScope& scope, const RepositoryConfig& config);

// Opens the request for the issue, if one is due. After downtime that is one, for the latest slot.
void startWeekly(const RepositoryScope& scope);

}  // namespace benchwarmer::bot
