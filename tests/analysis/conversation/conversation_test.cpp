#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <map>

#include "analysis/conversation/bench_command.hpp"
#include "analysis/conversation/chosen_commits.hpp"
#include "analysis/support/text.hpp"

namespace benchwarmer {
namespace {

TEST(BenchCommand, IsReadHoweverItIsTyped) {
  for (const char* comment :
       {"!bench", "  !BENCH\t\r\n", "! bench", "\uFEFF!Bench\u00A0", "Thanks.\r!bench\rMore.",
        "> quoted\n\n!bench", "```\ncode\n```\n!bench", "- item\n!bench", "!bench\n--\nsignature",
        "<!-- note -->\n!bench", "!important\n!bench"}) {
    EXPECT_EQ(parseBenchCommand(comment), BenchCommand{}) << comment;
  }
}

TEST(BenchCommand, IsNotReadInQuotesCodeOrSentences) {
  for (const char* comment :
       {"", "!", "> !bench", "> quoted\n!bench", "```lean\n!bench\n```", "~~~\n```\n!bench",
        "    !bench", "`!bench`", "try !bench", "<!--\n!bench\n-->", "<pre>\n!bench\n</pre>",
        "- item\n  ```\n  !bench\n  ```", "![bench](a.png)", "!build", "!fetch"}) {
    EXPECT_EQ(parseBenchCommand(comment), std::nullopt) << comment;
  }
}

TEST(BenchCommand, TakesItsArgumentsInAnyOrder) {
  const BenchCommand all{.commit = "abcdef1", .base = "Release/1", .full = true};
  EXPECT_EQ(parseBenchCommand("!bench ABCDEF1 full base=Release/1"), all);
  EXPECT_EQ(parseBenchCommand("!bench Base = Release/1  FULL `abcdef1`"), all);
  EXPECT_EQ(parseBenchCommand("!bench Cancel").value().verb, BenchCommand::Verb::cancel);
  EXPECT_EQ(parseBenchCommand("**!Bench Fix** ABCDEF1"),
            (BenchCommand{.verb = BenchCommand::Verb::fix, .commit = "abcdef1"}));
  EXPECT_EQ(parseBenchCommand("!bench help"), BenchCommand{.verb = BenchCommand::Verb::help});
}

TEST(BenchCommand, ATypoIsNamed) {
  const std::map<std::string, std::string> typos = {{"!bnech", "!bnech"},
                                                    {"!benchmark", "!benchmark"},
                                                    {"!bench abc", "abc"},
                                                    {"!bench base=", "base="},
                                                    {"!bench cancel full", "cancel"},
                                                    {"!bench fix full", "full"},
                                                    {"!bench fix base=a", "base=a"},
                                                    {"!bench base=a base=b", "base=b"}};
  for (const auto& [comment, word] : typos) {
    EXPECT_EQ(parseBenchCommand(comment),
              (BenchCommand{.verb = BenchCommand::Verb::help, .misread = word}));
  }
}

RC_GTEST_PROP(BenchCommand, QuotingACommentSilencesItAndLineEndsDoNotMatter, ()) {
  const auto piece = rc::gen::element<std::string>("!bench", "!", " ", "\n", "\n", "```", "> ",
                                                   "- ", "full", "=", "---", "[a]: b", "#");
  std::string comment;
  for (const std::string& part : *rc::gen::container<std::vector<std::string>>(piece)) {
    comment += part;
  }
  RC_ASSERT(!parseBenchCommand("> " + replaceAll(comment, "\n", "\n> ")));
  RC_ASSERT((parseBenchCommand(comment) == parseBenchCommand(replaceAll(comment, "\n", "\r\n"))));
}

TEST(BenchCommand, MayBeEmphasisedOrAddressedToTheBot) {
  for (const char* comment :
       {"**!bench full**", "**!bench** full", "_!bench_ full", "__!bench full__", "*_!bench full_*",
        "@benchwarmer !bench full", "@acme-ci[bot],\t**!bench** full", "**@bot !bench full**"}) {
    EXPECT_EQ(parseBenchCommand(comment), BenchCommand{.full = true}) << comment;
  }
  EXPECT_EQ(parseBenchCommand("**!bench base=_a_**"), BenchCommand{.base = "_a_"});
  for (const char* comment :
       {"* !bench runs it", "@alice try !bench", "@alice `!bench`", "~~!bench~~", "**!**", "@!"}) {
    EXPECT_EQ(parseBenchCommand(comment), std::nullopt) << comment;
  }
}

TEST(ChosenHead, IsOneCommitOfThePullAndAfterAPushOnlyAWholeSha) {
  const std::string head(40, 'a');
  const std::string first = "bbbbbbb1" + std::string(32, '0');
  const auto choose = [&](const std::string& prefix, bool pushed) {
    return chooseHead(head, {.commit = prefix}, pushed, [&] {
      return std::vector{first, "bbbbbbb2" + std::string(32, '0'), head};
    });
  };
  EXPECT_EQ(choose("", false), head);
  EXPECT_EQ(choose("aaaaaaa", false), head);
  EXPECT_EQ(choose("bbbbbbb1", false), first);
  EXPECT_EQ(choose(first, true), first);
  EXPECT_THROW(choose("bbbbbbb", false), Refusal);
  EXPECT_THROW(choose(std::string(40, 'c'), false), Refusal);
  EXPECT_THROW(choose("", true), Refusal);
  EXPECT_THROW(choose("bbbbbbb1", true), Refusal);
}

}  // namespace
}  // namespace benchwarmer
