#pragma once

#include <vector>

#include "bot/routes/app_overview.hpp"
#include "bot/state/bot_state.hpp"

// The ledger as the pages show it. Any thread may call these.
namespace benchwarmer::bot {

std::vector<RequestSummary> summariseRequests(Ledger& ledger, int64_t repositoryId, size_t limit);
std::vector<RequestSummary> summariseOpenRequests(Ledger& ledger);

std::vector<Readiness> listReadiness(BotState& bot);

}  // namespace benchwarmer::bot
