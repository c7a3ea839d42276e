#pragma once

#include "bot/state/bot_state.hpp"

namespace benchwarmer::bot {

// Takes in what the request's measurements have brought. It then decides the outcome, which the
// caller saves, or asks for the further measurements that it needs.
void settleRequest(const RepositoryScope& scope, Request& request);

}  // namespace benchwarmer::bot
