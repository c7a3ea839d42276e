#pragma once

#include <string>

#include "bot/posting/answer.hpp"
#include "bot/state/bot_state.hpp"

// A request's check run is on its head commit, and has its origin as `external_id`.
namespace benchwarmer::bot {

void startCheck(const RepositoryScope& scope, const Request& request, const std::string& status);
void completeCheck(const RepositoryScope& scope, const Request& request, const Answer& answer);

}  // namespace benchwarmer::bot
