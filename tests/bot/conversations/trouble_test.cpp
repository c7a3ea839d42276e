#include "storage/database/database.hpp"
#include "storage/runs/run_store.hpp"
#include "tests/bot/conversations/conversation.hpp"

namespace benchwarmer::testing {
namespace {

class Trouble : public Conversation {
 protected:
  void SetUp() override {
    Conversation::SetUp();
    pushMeasured();
    pull = github.openPull(kRepo);
  }

  void expectOneReportFromOneRun() {
    awaitReply(pull, kSlower);
    EXPECT_THAT(awaitCheck(github.head(kRepo, pull)).annotations, SizeIs(1));
    settle();
    EXPECT_THAT(replies(pull), SizeIs(1));
    EXPECT_THAT(github.state().runs, SizeIs(2));
    EXPECT_THAT(github.state().checks, SizeIs(2));
  }

  const std::string slower = artifactCosting(2 * kUsualCost);
  int pull = 0;
};

TEST_F(Trouble, AWriteThatWorkedButWasAnsweredWithAnErrorIsNotRepeated) {
  github.edit([](fake::State& state) { state.maxPageSize = 2; });
  for (int i = 0; i < 3; ++i) say(pull, "The bot's comment will be on a later page.");
  github.fail({.method = "POST", .path = "/dispatches", .status = 502, .afterWrite = true});
  github.fail({.method = "POST", .path = "/check-runs", .status = 500, .afterWrite = true});
  github.fail({.method = "POST",
               .path = "/issues/" + std::to_string(pull) + "/comments",
               .status = 0,
               .afterWrite = true});
  const fake::WorkflowRun run = bench(pull);
  awaitReply(pull, "/actions/runs/");
  github.fail({.method = "PATCH", .path = "/check-runs", .afterWrite = true});
  github.finish(run, slower);
  expectOneReportFromOneRun();
}

TEST_F(Trouble, ADispatchThatWasLostIsSentAgain) {
  github.fail({.method = "POST", .path = "/dispatches", .status = 503});
  github.finish(bench(pull), slower);
  expectOneReportFromOneRun();
}

TEST_F(Trouble, ARunIsFoundByNameWhereTheDispatchGivesNoId) {
  github.edit([](fake::State& state) { state.dispatchGivesRunId = false; });
  github.conclude(bench(pull).id, "failure");
  EXPECT_THAT(awaitReply(pull, "failed"), HasSubstr("/actions/runs/"));
  github.fail({.path = "/benchwarmer.yml/runs", .times = -1});
  EXPECT_EQ(github.finish(bench(pull), slower).status, 200);
  awaitReply(pull, kSlower);
}

TEST_F(Trouble, ARefusedDispatchIsExplained) {
  github.fail({.path = "/dispatches", .status = 422, .message = "Workflow is disabled"});
  say(pull, "!bench");
  awaitReply(pull, "Workflow is disabled");
}

TEST_F(Trouble, ACopiedMarkerIsNotTakenForTheBotsOwn) {
  github.setWebhooks(fake::Webhooks::hold);
  const std::string marker =
      "<!-- benchwarmer:comment-" + std::to_string(say(pull, "!bench")) + " -->";
  say(pull, marker, "stranger");
  github.releaseWebhooks();
  finishRunOf(github.head(kRepo, pull), 2 * kUsualCost);
  expectOneReportFromOneRun();
  EXPECT_EQ(github.state().comments.at(1).body, marker);
}

TEST_F(Trouble, AnAcknowledgedDeliveryIsTakenUpAtOnceAfterAKill) {
  server.environment["BENCHWARMER_RECONCILE_SECONDS"] = "3600";
  restart();
  github.fail({.times = -1, .status = 503});
  say(pull, "!bench");
  server.kill();
  github.clearFaults();
  github.fail({.path = "/app/hook/deliveries", .times = -1});
  server.start();
  const fake::WorkflowRun run = github.awaitDispatch(github.head(kRepo, pull));
  awaitReply(pull, "/actions/runs/");
  github.fail({.path = "/repos/", .times = -1, .status = 503});
  ASSERT_EQ(github.upload(run, slower).status, 200);
  server.kill();
  github.clearFaults();
  removeDatabase(indexFile(server.dataDirectory()));
  server.environment["BENCHWARMER_RECONCILE_SECONDS"] = "0.1";
  server.start();
  expectOneReportFromOneRun();
}

TEST_F(Trouble, MissedDeliveriesAreFetchedAndRepeatsIgnored) {
  server.kill();
  say(pull, "!bench");
  const int64_t missed = github.state().deliveries.back().id;
  server.start();
  const fake::WorkflowRun run = github.awaitDispatch(github.head(kRepo, pull));
  github.redeliver(missed);
  github.finish(run, slower);
  github.redeliver(missed);
  expectOneReportFromOneRun();
  EXPECT_THAT(server.log(), HasSubstr("missed delivery fetched"));
}

TEST_F(Trouble, APushThatWasNeverDeliveredIsFoundAtTheTip) {
  github.suspend("acme");
  const UnixTime suspendedAt = currentTime();
  ASSERT_TRUE(eventually([&] { return currentTime() > suspendedAt; }));
  const std::string sha = github.push(kRepo, {{"a", "1"}});
  github.suspend("acme", false);
  EXPECT_EQ(github.awaitDispatch(sha).inputs.at("trusted"), "true");
}

TEST_F(Trouble, CommandsDeliveredOutOfOrderTakeEffectInTheOrderWritten) {
  github.setWebhooks(fake::Webhooks::hold);
  say(pull, "!bench");
  say(pull, "!bench cancel");
  say(pull, "!bench full");
  github.releaseWebhooks(true);
  EXPECT_EQ(github.awaitDispatch(github.head(kRepo, pull)).inputs.at("mode"), "full");
  awaitReply(pull, "The request for");
  settle();
  awaitReply(pull, "⏳");
  EXPECT_EQ(countCalls("POST", "/cancel"), 0);
  EXPECT_THAT(github.state().runs, SizeIs(2));
}

TEST_F(Trouble, TokensAreKeptUntilTheyExpire) {
  github.finish(bench(pull), slower);
  awaitCheck(github.head(kRepo, pull));
  EXPECT_EQ(countCalls("POST", "/access_tokens"), 1);
  github.expireTokens();
  say(pull, "!bench help");
  awaitReply(pull, "!bench cancel");
  EXPECT_EQ(countCalls("POST", "/access_tokens"), 2);
}

TEST_F(Trouble, NothingIsAskedDuringARateLimit) {
  for (fake::Fault limit : {fake::primaryRateLimit(2), fake::secondaryRateLimit(1)}) {
    settle();
    limit.owner = "acme";
    github.fail(limit);
    const size_t before = github.state().calls.size();
    const int64_t asked = say(pull, "!bench help");
    awaitReply(pull, "comment-" + std::to_string(asked));
    std::vector<fake::Call> calls = github.state().calls;
    calls.erase(calls.begin(), calls.begin() + static_cast<std::ptrdiff_t>(before));
    std::erase_if(calls, [](const fake::Call& call) { return call.owner != "acme"; });
    EXPECT_GE(calls.at(0).status, 403);
    EXPECT_GE(calls.at(1).time - calls.at(0).time, std::chrono::seconds(1));
  }
}

TEST_F(Trouble, OneInstallationsTroubleDoesNotDelayAnother) {
  server.environment["BENCHWARMER_ALLOWED_OWNERS"] = "acme,globex";
  restart();
  github.install("globex");
  fake::Fault limit = fake::secondaryRateLimit(3000);
  limit.owner = "globex";
  limit.times = -1;
  github.fail(limit);
  for (int i = 0; i < 20; ++i) {
    const std::string repository = "globex/project-" + std::to_string(i);
    github.createRepository(repository);
    github.push(repository, {{"a", "1"}});
  }
  github.finish(bench(pull), slower);
  awaitReply(pull, kSlower);
}

TEST_F(Trouble, ASecondCopyOfItsCommentIsRemoved) {
  const fake::WorkflowRun run = bench(pull);
  awaitReply(pull, "/actions/runs/");
  github.edit([](fake::State& state) {
    fake::Comment twin = state.comments.back();
    twin.id += 1'000'000;
    state.comments.push_back(twin);
  });
  github.finish(run, slower);
  expectOneReportFromOneRun();
}

}  // namespace
}  // namespace benchwarmer::testing
