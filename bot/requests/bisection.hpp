#pragma once

#include <string>

#include "bot/state/bot_state.hpp"

// Finds the commit that moved the total, where a step of the history spans several. All that it
// needs is in the history, so each call can be repeated.
namespace benchwarmer::bot {

// After a push: tells the store which commits came with it, and starts a search if they moved the
// total by the repository's threshold.
void searchPush(const RepositoryScope& scope, const std::string& tip, const std::string& config);

// After the search has measured `commit`: goes on with the half that moved more, and with the other
// if it passes the threshold by itself.
void continueSearch(const RepositoryScope& scope, const std::string& commit,
                    const std::string& config);

}  // namespace benchwarmer::bot
