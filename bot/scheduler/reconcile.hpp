#pragma once

#include <thread>

#include "bot/state/bot_state.hpp"

// Webhooks only make the bot prompt. What makes it right is a periodic pass, which queues a task
// for all that is unfinished and compares what the bot knows with what GitHub does.
namespace benchwarmer::bot {

// The first pass is at once, and leaves nothing out.
std::jthread startReconciling(BotState& bot);

void listInstallations(BotState& bot);

// GitHub never sends a failed delivery again, but lists it for three days.
void fetchMissedDeliveries(BotState& bot);

}  // namespace benchwarmer::bot
