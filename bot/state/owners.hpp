#pragma once

#include "bot/github/app.hpp"
#include "bot/state/ledger.hpp"
#include "config/server_settings.hpp"

namespace benchwarmer::bot {

// Whether the bot works for the owner that GitHub's `account` object describes. An owner that was
// served under a name on the list keeps its place through a rename, for as long as that name stays.
bool servesAccount(const ServerSettings& settings, github::App& app, Ledger& ledger,
                   json::View account);

// The same for another process than the server, which changes nothing.
bool wouldServeAccount(const ServerSettings& settings, int64_t appOwnerId, json::View account);

}  // namespace benchwarmer::bot
