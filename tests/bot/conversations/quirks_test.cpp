#include <fmt/format.h>

#include "tests/bot/conversations/conversation.hpp"

// Where GitHub lags, limits or renames.
namespace benchwarmer::testing {
namespace {

class Quirks : public Conversation {
 protected:
  std::string addWorkflowLagging(int dispatches) {
    github.edit([&](fake::State& state) { state.workflowLag = dispatches; });
    github.push(kRepo, {{fake::kWorkflowPath, ""}});
    settle();
    return github.push(kRepo, {{fake::kWorkflowPath, fake::shippedWorkflow()}});
  }

  void expectServedAfterRenamingOwner() {
    const std::string sha = pushMeasured();
    const int pull = github.openPull(kRepo);
    github.renameOwner("acme", "apex");
    finish(bench(pull, "apex/proofs"));
    github.awaitComment("apex/proofs", pull, kUnchanged);
    EXPECT_EQ(server.get("/apex/proofs/" + sha).status, 200);
  }
};

TEST_F(Quirks, ThePushThatAddsTheWorkflowIsMeasuredOnceGitHubKnowsIt) {
  const std::string sha = addWorkflowLagging(4);
  finishRunOf(sha);
  EXPECT_THAT(awaitCheck(sha).summary, HasSubstr("Example.slow"));
  EXPECT_EQ(countCalls("POST", "/dispatches"), 5);
}

TEST_F(Quirks, AWorkflowThatStaysUnknownIsExplained) {
  EXPECT_THAT(awaitCheck(addWorkflowLagging(1000)).summary, HasSubstr("could not be run"));
}

TEST_F(Quirks, AHeadThatLagsIsWaitedFor) {
  pushMeasured({{"benchwarmer.toml", "every-pull-request = true"}});
  const int pull = github.openPull(kRepo);
  github.awaitDispatch(github.head(kRepo, pull));
  github.edit([](fake::State& state) { state.headLag = 3; });
  finishRunOf(github.pushToPull(kRepo, pull, {{"b", "1"}}), 2 * kUsualCost);
  awaitReply(pull, kSlower);
}

TEST_F(Quirks, ACommandRightAfterAPushMeasuresThatPush) {
  pushMeasured();
  const int pull = github.openPull(kRepo);
  github.edit([](fake::State& state) { state.headLag = 3; });
  const std::string head = github.pushToPull(kRepo, pull, {{"b", "1"}});
  say(pull, "!bench");
  EXPECT_EQ(github.awaitDispatch().inputs.at("sha"), head);
}

TEST_F(Quirks, OldDeliveriesAreNotReadOnEveryPass) {
  for (int i = 0; i < 3; ++i) github.openPull(kRepo);
  github.edit([](fake::State& state) {
    for (fake::Delivery& delivery : state.deliveries) delivery.time -= 24 * 3600;
    state.maxPageSize = 2;
  });
  settle();
  EXPECT_EQ(countCalls("GET", "cursor="), 0);
}

TEST_F(Quirks, OurCachesKeepToTheirShareAndTheProjectsOwnAreLeftAlone) {
  github.edit([](fake::State& state) { state.cacheBytes = 1'200'000'000; });
  github.saveCache(kRepo, "lake-Linux");
  for (int i = 0; i < 4; ++i) {
    const fake::WorkflowRun run =
        github.awaitDispatch(github.push(kRepo, {{"a", std::to_string(i)}}));
    github.saveCache(kRepo, fmt::format("benchwarmer/acme/proofs/{}", i));
    finish(run);
  }
  const std::vector<std::string> kept = {"lake-Linux", "benchwarmer/acme/proofs/2",
                                         "benchwarmer/acme/proofs/3"};
  github.waitUntil("two of our caches are left", [&](fake::State& state) {
    return state.cacheKeys.at(state.repository(kRepo).id) == kept;
  });
}

TEST_F(Quirks, ASelfHostedJobMayQueueForTwoDaysAndMustBeVisibleToTheSharedWorkflow) {
  github.createRepository("acme/.github", {{fake::kWorkflowPath, fake::shippedWorkflow()}});
  pushMeasured({{fake::kWorkflowPath, ""}, {"benchwarmer.toml", "runs-on = 'self-hosted'"}});
  const int pull = github.openPull(kRepo);
  const fake::WorkflowRun run = bench(pull);
  awaitReply(pull, "`.github` repository, so its runner must be available there");
  rewindLedger("UPDATE measurements SET created_at = created_at - 60 * 3600");
  settle();
  finish(run);
  awaitReply(pull, kUnchanged);

  github.pushToPull(kRepo, pull, {{"b", "1"}});
  bench(pull);
  awaitReply(pull, "⏳");
  rewindLedger("UPDATE measurements SET created_at = created_at - 218 * 3600");
  EXPECT_THAT(awaitReply(pull, "no result in 217 hours"), HasSubstr("`.github`"));
}

TEST_F(Quirks, ARenamedAppStillKnowsItsOwnCommentCheckAndRun) {
  github.edit([](fake::State& state) { state.dispatchGivesRunId = false; });
  server.environment["BENCHWARMER_RECONCILE_SECONDS"] = "2";
  restart();
  pushMeasured();
  const int pull = github.openPull(kRepo);
  const fake::WorkflowRun run = bench(pull);
  github.waitUntil("its check", [](const fake::State& state) { return state.checks.size() == 2; });
  github.renameApp("cost-of-proofs");
  finish(run);
  awaitCheck(github.head(kRepo, pull));
  EXPECT_THAT(replies(pull), ElementsAre(HasSubstr(kUnchanged)));
  EXPECT_THAT(github.state().checks, SizeIs(2));
  EXPECT_THAT(github.state().runs, SizeIs(2));
}

TEST_F(Quirks, TheAppsOwnerIsServedUnderItsNewName) {
  expectServedAfterRenamingOwner();
}

TEST_F(Quirks, AListedOwnerIsServedUnderItsNewNameUntilItIsTakenOffTheList) {
  server.environment["BENCHWARMER_ALLOWED_OWNERS"] = "ACME";
  restart();
  awaitStatus("/acme/proofs", 200);
  expectServedAfterRenamingOwner();
  server.environment["BENCHWARMER_ALLOWED_OWNERS"] = "globex";
  restart();
  awaitLog("installation ignored");
}

}  // namespace
}  // namespace benchwarmer::testing
