#include <fmt/chrono.h>

#include "bot/requests/calendar.hpp"
#include "tests/bot/conversations/conversation.hpp"
#include "tests/support/history_samples.hpp"
#include "tests/support/server_samples.hpp"

namespace benchwarmer::testing {
namespace {

class WeeklyIssue : public Conversation {
 protected:
  void letWeeksPass(int weeks) {
    rewindLedger(
        fmt::format("UPDATE branches SET unreported_since = max(0, unreported_since - {0}), "
                    "last_weekly_at = max(0, last_weekly_at - {0}), weekly_due_at = max(0, "
                    "weekly_due_at - {0})",
                    weeks * bot::kSecondsInWeek));
  }

  fake::WorkflowRun awaitWeeklyRun() {
    fake::WorkflowRun run = github.awaitDispatch(github.tip(kRepo));
    EXPECT_EQ(run.inputs.at("mode"), "weekly");
    return run;
  }

  std::vector<fake::Issue> issues() {
    std::vector<fake::Issue> all = github.state().issues;
    std::erase_if(all, [](const fake::Issue& issue) { return issue.pull.has_value(); });
    return all;
  }

  fake::Issue awaitIssue(size_t count) {
    EXPECT_TRUE(eventually([&] { return issues().size() >= count; })) << server.log();
    return issues().at(count - 1);
  }
};

TEST_F(WeeklyIssue, TheIssueNamesWhatChangedAndThePullRequestThatDidIt) {
  pushMeasured();
  const int pull = github.openPull(kRepo, {.title = "Use simp for @everything"});
  const std::string merged = github.mergePull(kRepo, pull);
  finishRunOf(merged, 150'000);
  pushMeasured({{"README", "typo"}}, 150'000, "Mend a typo");
  letWeeksPass(3);
  github.fail({.method = "POST", .path = "/issues", .afterWrite = true});
  github.finish(awaitWeeklyRun(), artifactCosting(150'000));

  const fake::Issue issue = awaitIssue(1);
  EXPECT_EQ(issue.title,
            "Weekly Benchmark Report - " + formatDate(bot::latestSlot(6 * 60, currentTime())));
  size_t at = 0;
  for (const std::string& part :
       {kSlower, std::string(" since last week"), merged.substr(0, 7),
        fmt::format("/pull/{}", pull), std::string("+140,000"), std::string("Trend"),
        std::string("Build Times"), std::string("Longest Build Path"),
        std::string("Slowest Declarations"), std::string("75%")}) {
    at = issue.body.find(part, at);
    ASSERT_NE(at, std::string::npos) << part << " in\n" << issue.body;
  }
  EXPECT_THAT(issue.body, AllOf(Not(HasSubstr("Mend a typo")), Not(HasSubstr("@everything"))));

  restart();
  settle();
  letWeeksPass(1);
  settle();
  EXPECT_THAT(issues(), SizeIs(1));
  EXPECT_THAT(github.state().runs, SizeIs(4));
}

TEST_F(WeeklyIssue, ItsTimesAreTheSteadyOnesOfTheCharts) {
  const auto pushOn = [&](const std::string& text, double cost, double slowness) {
    std::string sha = github.push(kRepo, {{"README", text}});
    const fake::WorkflowRun job = github.awaitDispatch(sha);
    github.finish(job, artifactFrom(job, runOfCommit(1, cost, slowness)));
    awaitCheck(sha);
    return sha;
  };
  const std::string start = pushOn("first", 10'000, 1);
  server.upload("/" + kRepo + "/" + start, archiveOf(runOfCommit(1, 10'000, 2)));
  pushOn("second", 10'000, 3);
  pushOn("third", 20'000, 2);
  letWeeksPass(3);
  github.finish(awaitWeeklyRun(), archiveOf(runOfCommit(1, 20'000, 3)));
  EXPECT_THAT(awaitIssue(1).body, AllOf(HasSubstr("| Build time | 14.0s | 19.0s | +5."),
                                        HasSubstr("▁▁█ | 14.0s | 19.0s |")));
}

TEST_F(WeeklyIssue, TheNextIssueKeepsItsConfiguredDayAndClosesTheLast) {
  // The two days fall in this order, so that the second issue bears the later date.
  const auto dayBefore = [](int days) {
    const UnixTime then = currentTime() - days * 24 * 3600;
    return fmt::format("weekly = '{:%A} 00:00'", fmt::gmtime(then));
  };
  pushMeasured({{"benchwarmer.toml", dayBefore(3)}});
  letWeeksPass(1);
  github.finish(awaitWeeklyRun(), artifactCosting());
  EXPECT_THAT(awaitIssue(1).title, HasSubstr(formatDate(currentTime() - 3 * 24 * 3600)));

  pushMeasured({{"benchwarmer.toml", dayBefore(1)}}, kUsualCost / 2);
  letWeeksPass(2);
  github.finish(awaitWeeklyRun(), artifactCosting(kUsualCost / 2));
  EXPECT_THAT(awaitIssue(2).body,
              AllOf(HasSubstr("1 proof got faster"), HasSubstr("since last week")));
  EXPECT_TRUE(eventually([&] { return !issues().front().open; }));
  EXPECT_TRUE(issues().back().open);
}

TEST_F(WeeklyIssue, ItRanksLintersAndMarksAChangeOfMethodInsteadOfBlamingACommit) {
  benchwarmer::Run old = runCosting(kUsualCost / 2);
  old.method = kMethod - 1;
  const std::string start = github.push(kRepo, {{"a", "1"}});
  github.finish(github.awaitDispatch(start), archiveOf(old));
  awaitCheck(start);
  const std::string middle = github.push(kRepo, {{"a", "2"}});
  for (const std::string& sha : {middle, start}) {
    github.finish(github.awaitDispatch(sha), archiveOf(old));
  }
  awaitCheck(middle);

  benchwarmer::Run linted = runCosting(kUsualCost);
  linted.modules[0].linterHeartbeats = {{"cheapLinter", 20}, {"dearLinter", 700}};
  *linted.modules[0].heartbeats += 720;
  const auto finishLinted = [&](const fake::WorkflowRun& job) {
    github.finish(job, archiveOf(linted));
  };
  const std::string end = github.push(kRepo, {{"a", "3"}});
  finishLinted(github.awaitDispatch(end));
  github.conclude(github.awaitDispatch(middle).id, "failure");
  awaitCheck(end);
  letWeeksPass(1);
  finishLinted(awaitWeeklyRun());
  finishLinted(github.awaitDispatch(start));

  const std::string body = awaitIssue(1).body;
  EXPECT_THAT(body, AllOf(HasSubstr(kUnchanged), Not(HasSubstr("+5,7")),
                          HasSubstr("method changed at `" + end.substr(0, 7)),
                          HasSubstr("The trend starts at `" + end.substr(0, 7))));
  EXPECT_LT(body.find("dearLinter"), body.find("cheapLinter"));
  EXPECT_NE(body.find("cheapLinter"), std::string::npos);
}

TEST_F(WeeklyIssue, IssuesBeingDisabledIsLoggedAndNotRetried) {
  const auto allowIssues = [&](bool allowed) {
    github.edit([&](fake::State& state) { state.repository(kRepo).hasIssues = allowed; });
  };
  pushMeasured();
  allowIssues(false);
  letWeeksPass(1);
  awaitLog("issues are disabled");
  EXPECT_THAT(github.state().runs, SizeIs(1));

  allowIssues(true);
  pushMeasured({{"a", "1"}});
  letWeeksPass(2);
  const fake::WorkflowRun run = awaitWeeklyRun();
  allowIssues(false);
  github.finish(run, artifactCosting());
  awaitLog("GitHub refused a post");
  settle();
  EXPECT_LE(countCalls("POST", "/issues"), 1);
}

}  // namespace
}  // namespace benchwarmer::testing
