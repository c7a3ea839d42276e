#pragma once

#include "analysis/support/time.hpp"

// Weeks begin on Monday at 00:00 UTC. A slot is a week's `minute`.
namespace benchwarmer::bot {

inline constexpr UnixTime kSecondsInWeek = 7 * 24 * 3600;

UnixTime latestSlot(int minute, UnixTime now);

// The first slot after the push, in a later week than the last issue's.
UnixTime nextWeeklySlot(int minute, UnixTime pushedAt, UnixTime lastIssueAt);

}  // namespace benchwarmer::bot
