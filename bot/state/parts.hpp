#pragma once

#include <filesystem>

#include "bot/state/bot_state.hpp"

// Uploads that are no run: shards, first looks and proposed edits. Each is kept as it came, for as
// long as a request that needs it is unanswered, and is as untrusted as its job.
namespace benchwarmer::bot {

std::filesystem::path partFile(const BotState& bot, const Measurement& measurement);

// Deletes those that no request needs.
void pruneParts(BotState& bot);

}  // namespace benchwarmer::bot
