#pragma once

#include "bot/state/bot_state.hpp"

namespace benchwarmer::bot {

// Runs a task or a delivery. Throws if, and only if, it is worth trying again.
void runJob(BotState& bot, const QueuedJob& job);

}  // namespace benchwarmer::bot
