#include "bot/handlers/command.hpp"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "analysis/support/text.hpp"
#include "bot/requests/calendar.hpp"

namespace benchwarmer::bot {
namespace {

TEST(BenchCommand, IsReadHoweverItIsTyped) {
  for (const char* comment :
       {"!bench", "  !BENCH\t\r\n", "! bench", "\uFEFF!Bench\u00A0", "Thanks.\r!bench\rMore.",
        "> quoted\n\n!bench", "```\ncode\n```\n!bench", "- item\n!bench", "!bench\n--\nsignature",
        "<!-- note -->\n!bench", "!important\n!bench"}) {
    EXPECT_EQ(parseCommand(comment), Command{}) << comment;
  }
}

TEST(BenchCommand, IsNotReadInQuotesCodeOrSentences) {
  for (const char* comment :
       {"", "!", "> !bench", "> quoted\n!bench", "```lean\n!bench\n```", "~~~\n```\n!bench",
        "    !bench", "`!bench`", "try !bench", "<!--\n!bench\n-->", "<pre>\n!bench\n</pre>",
        "- item\n  ```\n  !bench\n  ```", "![bench](a.png)", "!build", "!fetch"}) {
    EXPECT_EQ(parseCommand(comment), std::nullopt) << comment;
  }
}

TEST(BenchCommand, TakesItsArgumentsInAnyOrder) {
  const Command all{.commit = "abcdef1", .base = "Release/1", .full = true};
  EXPECT_EQ(parseCommand("!bench ABCDEF1 full base=Release/1"), all);
  EXPECT_EQ(parseCommand("!bench Base = Release/1  FULL `abcdef1`"), all);
  EXPECT_EQ(parseCommand("!bench Cancel").value().verb, Command::Verb::cancel);
  EXPECT_EQ(parseCommand("!bench help"), Command{.verb = Command::Verb::help});
}

TEST(BenchCommand, ATypoIsNamed) {
  const std::map<std::string, std::string> typos = {{"!bnech", "!bnech"},
                                                    {"!benchmark", "!benchmark"},
                                                    {"!bench abc", "abc"},
                                                    {"!bench base=", "base="},
                                                    {"!bench cancel full", "cancel"},
                                                    {"!bench base=a base=b", "base=b"}};
  for (const auto& [comment, word] : typos) {
    EXPECT_EQ(parseCommand(comment), (Command{.verb = Command::Verb::help, .misread = word}));
  }
}

RC_GTEST_PROP(BenchCommand, QuotingACommentSilencesItAndLineEndsDoNotMatter, ()) {
  const auto piece = rc::gen::element<std::string>("!bench", "!", " ", "\n", "\n", "```", "> ",
                                                   "- ", "full", "=", "---", "[a]: b", "#");
  std::string comment;
  for (const std::string& part : *rc::gen::container<std::vector<std::string>>(piece)) {
    comment += part;
  }
  RC_ASSERT(!parseCommand("> " + replaceAll(comment, "\n", "\n> ")));
  RC_ASSERT((parseCommand(comment) == parseCommand(replaceAll(comment, "\n", "\r\n"))));
}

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
