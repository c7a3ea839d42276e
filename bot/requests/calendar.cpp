#include "bot/requests/calendar.hpp"

#include <algorithm>

namespace benchwarmer::bot {

UnixTime latestSlot(int minute, UnixTime now) {
  constexpr UnixTime kMondayBefore1970 = -10 * 24 * 3600;
  return now - (now - kMondayBefore1970 - minute * 60) % kSecondsInWeek;
}

UnixTime nextWeeklySlot(int minute, UnixTime pushedAt, UnixTime lastIssueAt) {
  const UnixTime endOfThatWeek = latestSlot(0, lastIssueAt) + kSecondsInWeek - 1;
  return latestSlot(minute, std::max(pushedAt, endOfThatWeek)) + kSecondsInWeek;
}

}  // namespace benchwarmer::bot
