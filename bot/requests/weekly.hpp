#pragma once

#include "bot/state/context.hpp"
#include "config/repository_config.hpp"

// A push to the default branch makes a weekly issue owed, at the next slot.
namespace benchwarmer::bot {

void noteUnreportedPush(const Session& session, const RepositoryConfig& config);

// Opens the request for the issue, if one is due. After downtime that is one, for the latest slot.
void startWeekly(const Session& session);

}  // namespace benchwarmer::bot
