#pragma once

#include <optional>
#include <string>

#include "bot/state/bot_state.hpp"

// The bot's side of workflows/benchwarmer.yml.
namespace benchwarmer::bot {

// The body of the call that starts the workflow in `host`.
std::string dispatchBody(const RepositoryScope& scope, const Measurement& measurement,
                         const InstalledRepository& host);

// The ticket in the name of a run that the bot itself started; empty for any other run.
std::string ticketOfRun(BotState& bot, json::View run);

// The API path of Actions in the repository that the measurement was dispatched to, if the App is
// still installed there.
std::optional<std::string> actionsPath(Ledger& ledger, const Measurement& measurement);

}  // namespace benchwarmer::bot
