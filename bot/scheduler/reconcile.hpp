#pragma once

#include <thread>

#include "bot/state/context.hpp"

// Webhooks only make the bot prompt. What makes it right is a periodic pass, which queues a task
// for all that is unfinished and compares what the bot knows with what GitHub does.
namespace benchwarmer::bot {

// The first pass is at once, and leaves nothing out.
std::jthread startReconciling(Context& bot);

void listInstallations(Context& bot);

// GitHub never sends a failed delivery again, but lists it for three days.
void fetchMissedDeliveries(Context& bot);

}  // namespace benchwarmer::bot
