#include "tests/bot/conversations/conversation.hpp"

namespace benchwarmer::testing {
namespace {

class MergeQueue : public Conversation {
 protected:
  std::string enqueue(const std::string& file, bool fromFork = false) {
    return github.enqueuePull(kRepo,
                              github.openPull(kRepo, {{{file, "1"}}, "maintainer", fromFork}));
  }
};

TEST_F(MergeQueue, WithNoGateItIsAnsweredAtOnce) {
  pushMeasured();
  const fake::CheckRun check = awaitCheck(enqueue("a"));
  EXPECT_EQ(check.name, "Benchwarmer");
  EXPECT_EQ(check.conclusion, "neutral");
  EXPECT_THAT(github.state().runs, SizeIs(1));
}

TEST_F(MergeQueue, EachEntryIsJudgedAgainstTheOneAheadAndTrustedOnlyOnceMerged) {
  const std::string tip = pushMeasured({{"benchwarmer.toml", "gate = '5%'"}});
  const std::string first = enqueue("a");
  const std::string second = enqueue("b");
  const fake::WorkflowRun firstRun = github.awaitDispatch(first);
  const fake::WorkflowRun secondRun = github.awaitDispatch(second);
  EXPECT_EQ(firstRun.inputs.at("base"), tip);
  EXPECT_EQ(secondRun.inputs.at("base"), first);
  EXPECT_EQ(firstRun.inputs.at("trusted"), "false");
  finish(firstRun, 1.04 * kUsualCost);
  finish(secondRun, 1.08 * kUsualCost);
  EXPECT_EQ(awaitCheck(first).conclusion, "success");
  EXPECT_EQ(awaitCheck(second).conclusion, "success");

  const std::string third = enqueue("c");
  finishRunOf(third, 2 * kUsualCost);
  EXPECT_EQ(awaitCheck(third).conclusion, "failure");
  EXPECT_THAT(github.state().runs, SizeIs(4));
  EXPECT_THAT(github.state().comments, IsEmpty());

  github.dequeuePull(kRepo, true);
  EXPECT_EQ(github.awaitDispatch(first).inputs.at("trusted"), "true");
}

TEST_F(MergeQueue, AForksCodeKeepsAllBehindItOnTheForksRunners) {
  pushMeasured({{"benchwarmer.toml", "budget = '5%'\nruns-on = 'self-hosted'"}});
  const auto runnerOf = [&](const std::string& sha) {
    return github.awaitDispatch(sha).inputs.at("runs_on");
  };
  EXPECT_EQ(runnerOf(enqueue("a")), R"(["self-hosted"])");
  EXPECT_EQ(runnerOf(enqueue("b", true)), R"(["ubuntu-latest"])");
  EXPECT_EQ(runnerOf(enqueue("c")), R"(["ubuntu-latest"])");
}

TEST_F(MergeQueue, WhatLeavesTheQueueIsCancelled) {
  pushMeasured({{"benchwarmer.toml", "gate = '5%'"}});
  const std::string sha = enqueue("a");
  const int64_t id = github.awaitDispatch(sha).id;
  github.waitUntil("its check", [](const fake::State& state) { return state.checks.size() == 2; });
  github.dequeuePull(kRepo, false);
  EXPECT_EQ(awaitCheck(sha).conclusion, "cancelled");
  github.awaitRuns();
  EXPECT_EQ(github.state().runs.at(id).conclusion, "cancelled");
}

TEST_F(MergeQueue, AMistakeInTheSettingsFailsTheCheck) {
  github.push(kRepo, {{"benchwarmer.toml", "gaet = '5%'"}});
  const fake::CheckRun check = awaitCheck(enqueue("a"));
  EXPECT_EQ(check.conclusion, "failure");
  EXPECT_THAT(check.summary, HasSubstr("gaet"));
}

}  // namespace
}  // namespace benchwarmer::testing
