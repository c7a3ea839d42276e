#include "tests/bot/conversations/conversation.hpp"

namespace benchwarmer::testing {
namespace {

class Commands : public Conversation {
 protected:
  void SetUp() override {
    Conversation::SetUp();
    pushMeasured();
    pull = github.openPull(kRepo);
  }

  void awaitCancelled(const fake::WorkflowRun& run) {
    github.waitUntil("the run is cancelled", [&](const fake::State& state) {
      return state.runs.at(run.id).conclusion == "cancelled";
    });
  }

  int pull = 0;
};

TEST_F(Commands, ATypoGetsHelpAndAStrangerIsToldOnce) {
  say(pull, "!bench", "stranger");
  say(pull, "!bench full", "stranger");
  say(pull, "!bench", "reader");
  say(pull, "!bench ful");
  say(pull, "!bench help");
  github.waitUntil("four replies",
                   [](const fake::State& state) { return state.comments.size() == 9; });
  settle();
  EXPECT_THAT(
      replies(pull),
      ElementsAre(HasSubstr("`stranger` does not have"), HasSubstr("`reader` does not have"),
                  AllOf(HasSubstr("understand `ful`"), HasSubstr("!bench cancel")),
                  HasSubstr("!bench base=REF")));
  EXPECT_THAT(github.state().runs, SizeIs(1));
}

TEST_F(Commands, AMeasuredCommitIsAnsweredAtOnceAndEarlierReportsAreFolded) {
  finish(bench(pull));
  awaitReply(pull, kUnchanged);
  say(pull, "!bench");
  awaitReply(pull, "Earlier report");
  EXPECT_THAT(replies(pull), ElementsAre(HasSubstr("<summary>Earlier report: 🟢"),
                                         AllOf(HasSubstr(kUnchanged), Not(HasSubstr("Earlier")))));
  EXPECT_THAT(github.state().runs, SizeIs(2));

  say(pull, "!bench full");
  const fake::WorkflowRun full = github.awaitDispatch(github.head(kRepo, pull));
  EXPECT_EQ(full.inputs.at("mode"), "full");
  github.finish(full, artifactCosting(2 * kUsualCost));
  awaitReply(pull, kSlower);
}

TEST_F(Commands, AShaMustBeOneOfThePullRequests) {
  const std::string earlier = github.head(kRepo, pull);
  github.pushToPull(kRepo, pull, {{"b", "1"}});
  say(pull, "!bench " + github.tip(kRepo));
  awaitReply(pull, "does not name one commit of this pull request");
  say(pull, "!bench " + earlier.substr(0, 8));
  finishRunOf(earlier);
  EXPECT_THAT(awaitReply(pull, kUnchanged), HasSubstr(earlier.substr(0, 7)));
}

TEST_F(Commands, AChosenBaseIsMeasuredUntrustedUnderAnotherCheck) {
  const std::string release = github.push(kRepo, {{"b", "1"}}, "release/1");
  say(pull, "!bench base=@nowhere");
  awaitReply(pull, "no branch, tag or commit `@nowhere`");
  say(pull, "!bench base=release/1");
  const fake::WorkflowRun baseRun = github.awaitDispatch(release);
  EXPECT_EQ(baseRun.inputs.at("trusted"), "false");
  github.finish(baseRun, artifactCosting(kUsualCost / 2));
  finishRunOf(github.head(kRepo, pull));
  EXPECT_THAT(awaitReply(pull, kSlower), HasSubstr("against release/1"));
  EXPECT_EQ(awaitCheck(github.head(kRepo, pull)).name, "Benchwarmer (chosen base)");
}

TEST_F(Commands, CancelStopsTheRun) {
  const fake::WorkflowRun run = bench(pull);
  say(pull, "!bench cancel");
  awaitCancelled(run);
  awaitReply(pull, "was cancelled");
  say(pull, "!bench cancel");
  awaitReply(pull, "nothing to cancel");
  EXPECT_THAT(replies(pull), SizeIs(2));
}

TEST_F(Commands, ANewerRequestSupersedesAnOlderWhoseLateResultChangesNothing) {
  const fake::WorkflowRun older = bench(pull);
  github.pushToPull(kRepo, pull, {{"b", "1"}});
  github.finish(bench(pull), artifactCosting());
  awaitCancelled(older);
  awaitReply(pull, kUnchanged);
  EXPECT_EQ(github.upload(older, artifactCosting(2 * kUsualCost)).status, 200);
  settle();
  EXPECT_THAT(replies(pull), ElementsAre(HasSubstr("superseded"), HasSubstr(kUnchanged)));
}

TEST_F(Commands, AskingTwiceForOneCommitSharesItsRun) {
  const fake::WorkflowRun run = bench(pull);
  say(pull, "!bench");
  awaitReply(pull, "superseded");
  github.finish(run, artifactCosting());
  awaitReply(pull, kUnchanged);
  EXPECT_THAT(github.state().runs, SizeIs(2));
}

TEST_F(Commands, CommandsPastTheHourlyLimitAreRefusedOnce) {
  server.environment["BENCHWARMER_COMMANDS_PER_HOUR"] = "2";
  restart();
  github.setWebhooks(fake::Webhooks::hold);
  for (int i = 0; i < 5; ++i) say(pull, "!bench help");
  github.releaseWebhooks();
  awaitReply(pull, "limit of 2 commands an hour");
  say(pull, "!bench", "admin");
  awaitReply(pull, "⏳");
  EXPECT_THAT(replies(pull), SizeIs(4));
}

TEST_F(Commands, ARepositoryCanHaveEveryWritersPullRequestMeasured) {
  settle();
  pushMeasured({{"benchwarmer.toml", "every-pull-request = true"}});
  const int strangers = github.openPull(kRepo, {{{"a", "1"}}, "stranger", true});
  const int writers = github.openPull(kRepo);
  finishRunOf(github.head(kRepo, writers));
  awaitReply(writers, kUnchanged);
  finishRunOf(github.pushToPull(kRepo, writers, {{"b", "1"}}), 2 * kUsualCost);
  awaitReply(writers, kSlower);
  EXPECT_THAT(replies(strangers), IsEmpty());
  EXPECT_THAT(replies(pull), IsEmpty());
}

TEST_F(Commands, ACheckIsNeutralAnnotatedAndCanBeRunAgainUnderAGate) {
  const std::string head = github.head(kRepo, pull);
  github.finish(bench(pull), artifactCosting(1.1 * kUsualCost));
  const fake::CheckRun check = awaitCheck(head);
  EXPECT_EQ(check.conclusion, "neutral");
  ASSERT_THAT(check.annotations, SizeIs(1));
  EXPECT_EQ(check.annotations[0].path, "Example.lean");
  EXPECT_EQ(check.annotations[0].line, 7);
  EXPECT_THAT(check.annotations[0].message, HasSubstr("Example.slow went from 10,000 to 11,000"));

  pushMeasured({{"benchwarmer.toml", "gate = '5%'"}});
  github.rerunCheck(check.id, "reader");
  github.rerunCheck(check.id);
  finishRunOf(head, 1.1 * kUsualCost);
  EXPECT_EQ(awaitCheck(head, 2).conclusion, "failure");
  github.pressCheckButton(check.id, "rerun");
  finishRunOf(head, 1.03 * kUsualCost);
  EXPECT_EQ(awaitCheck(head, 3).conclusion, "success");
}

TEST_F(Commands, ALockedPullRequestStillGetsItsCheck) {
  const fake::WorkflowRun run = bench(github.openPull(kRepo, {.changes = {{"b", "1"}}}));
  github.fail({.path = "/comments", .times = -1, .status = 403, .message = "Issue is locked"});
  github.finish(run, artifactCosting());
  EXPECT_THAT(awaitCheck(run.inputs.at("sha")).title, HasSubstr(kUnchanged));
  awaitLog("GitHub refused a post");
}

}  // namespace
}  // namespace benchwarmer::testing
