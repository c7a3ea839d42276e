#pragma once

#include <string>

#include "bot/state/bot_state.hpp"

namespace benchwarmer::bot {

// `action` is empty for an event that has none.
bool isEventOfInterest(std::string_view event, std::string_view action);

// Queues a genuine delivery, durably and without calling GitHub. False if it is a repeat or of no
// interest. Throws InputError if it is not the JSON of an event.
bool acceptDelivery(BotState& bot, const std::string& id, const std::string& event,
                    std::string payload);

// Runs the handler for a delivery that acceptDelivery() queued.
void handleDelivery(BotState& bot, const QueuedDelivery& queued, Lane lane);

// POST /webhook.
http::Response receiveWebhook(BotState& bot, const http::IncomingRequest& request);

}  // namespace benchwarmer::bot
