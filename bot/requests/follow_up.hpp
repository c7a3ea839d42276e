#pragma once

#include "bot/state/bot_state.hpp"

namespace benchwarmer::bot {

// Opens whatever the outcome of a push or of a sequence calls for. It runs in the repository's
// lane, at least once for each.
void followUp(const RepositoryScope& scope, const Request& request);

}  // namespace benchwarmer::bot
