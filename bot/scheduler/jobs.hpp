#pragma once

#include "bot/state/context.hpp"

namespace benchwarmer::bot {

// Runs a task or a delivery. Throws if, and only if, it is worth trying again.
void runJob(Context& bot, const Job& job);

}  // namespace benchwarmer::bot
