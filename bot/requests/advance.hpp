#pragma once

#include "bot/state/bot_state.hpp"

// Each of these takes the next step that the ledger and the run store call for, if there is one.
// They may be called at any time, any number of times, and cut short at any point.
namespace benchwarmer::bot {

// Shows that it is waiting, or settles its outcome and posts it.
void advanceRequest(const RepositoryScope& scope, int64_t id);

// Dispatches it, collects its upload, or cancels it if no request wants it any more.
void advanceMeasurement(const RepositoryScope& scope, int64_t id);

// The same, and asks GitHub whether its workflow run has ended.
void watchRun(const RepositoryScope& scope, int64_t id);

}  // namespace benchwarmer::bot
