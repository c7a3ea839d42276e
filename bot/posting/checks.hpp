#pragma once

#include <string>

#include "bot/posting/answer.hpp"
#include "bot/state/context.hpp"

// A request's check run is on its head commit, and has its origin as `external_id`.
namespace benchwarmer::bot {

void startCheck(const Session& session, const Request& request, const std::string& status);
void completeCheck(const Session& session, const Request& request, const Answer& answer);

}  // namespace benchwarmer::bot
