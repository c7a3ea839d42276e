#include "bot/requests/calendar.hpp"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

namespace benchwarmer::bot {
namespace {

TEST(WeeklyCalendar, TheSlotIsTheMondayAfterThePush) {
  const auto next = [](const char* pushed) {
    return formatTimestamp(nextWeeklySlot(6 * 60, parseTimestamp(pushed).value(), 0));
  };
  EXPECT_EQ(next("2027-01-04T05:59:59Z"), "2027-01-04T06:00:00Z");
  EXPECT_EQ(next("2027-01-04T06:00:00Z"), "2027-01-11T06:00:00Z");
}

RC_GTEST_PROP(WeeklyCalendar, NoChangeOfDayGivesAWeekTwoIssues, ()) {
  const int minute = *rc::gen::inRange(0, 7 * 24 * 60);
  const UnixTime last = 1'800'000'000 + *rc::gen::inRange<UnixTime>(0, kSecondsInWeek);
  const UnixTime pushed = last + *rc::gen::inRange<UnixTime>(0, 2 * kSecondsInWeek);
  const UnixTime next = nextWeeklySlot(minute, pushed, last);
  RC_ASSERT(next > pushed);
  RC_ASSERT(next < pushed + 2 * kSecondsInWeek);
  RC_ASSERT(latestSlot(0, next) > latestSlot(0, last));
  RC_ASSERT(next - latestSlot(0, next) == minute * 60);
}

}  // namespace
}  // namespace benchwarmer::bot
