#include "storage/system/digest.hpp"
#include "tests/bot/conversations/conversation.hpp"
#include "tests/support/server_samples.hpp"

namespace benchwarmer::testing {
namespace {

using Bench = Conversation;

TEST_F(Bench, OneCommentGoesFromStatusToReportAgainstTheMergeBase) {
  const std::string mergeBase = github.tip(kRepo);
  const int pull = github.openPull(kRepo);
  pushMeasured({{"README", "main moves on"}}, 99'000);

  const fake::WorkflowRun run = bench(pull);
  EXPECT_EQ(run.inputs.at("base"), mergeBase);
  EXPECT_EQ(run.inputs.at("trusted"), "false");
  EXPECT_THAT(awaitReply(pull, "⏳"), HasSubstr(github.head(kRepo, pull).substr(0, 7)));
  EXPECT_THAT(github.state().comments.front().reactions, ElementsAre("eyes"));

  const fake::WorkflowRun baseRun = github.awaitDispatch(mergeBase);
  EXPECT_EQ(baseRun.inputs.at("trusted"), "true");
  github.finish(run, artifactCosting(2 * kUsualCost));
  github.finish(baseRun, artifactCosting());
  awaitReply(pull, kSlower);
  EXPECT_THAT(replies(pull), ElementsAre(AllOf(HasSubstr("Example.slow"), Not(HasSubstr("⏳")))));
  EXPECT_EQ(awaitCheck(mergeBase).conclusion, "neutral");
}

TEST_F(Bench, OnlyPushesToTheDefaultBranchAreMeasured) {
  github.pushTag(kRepo, "main");
  github.push(kRepo, {{"a", "b"}}, "topic");
  github.deleteBranch(kRepo, "topic");
  const std::string first = pushMeasured();
  const std::string second = pushMeasured({{"README", "dearer"}}, 2 * kUsualCost);
  EXPECT_THAT(awaitCheck(second).title, HasSubstr(kSlower));
  EXPECT_EQ(server.get("/acme/proofs/" + first + "/report/weekly").status, 200);
  EXPECT_THAT(github.state().runs, SizeIs(2));
}

TEST_F(Bench, QuotesCodeBotsAndPlainIssuesStartNothing) {
  const int pull = github.openPull(kRepo);
  say(pull, "> !bench\n\n```\n!bench\n```\nsay !bench");
  say(pull, "!bench", "other[bot]");
  say(github.openIssue(kRepo, "maintainer", "Slow"), "!bench");
  settle();
  expectNothingWasStarted();
  say(pull, "Looks good.\r\n  !BENCH \r\n");
  awaitReply(pull, "⏳");
}

TEST_F(Bench, ARunThatGivesNoResultIsExplainedWithItsLog) {
  pushMeasured();
  const int pull = github.openPull(kRepo);
  const fake::Strings endings = {{"failure", "failed"},
                                 {"cancelled", "was cancelled"},
                                 {"success", "without uploading"},
                                 {"", "has vanished"}};
  for (const auto& [conclusion, words] : endings) {
    const int64_t id = bench(pull).id;
    awaitReply(pull, "⏳");
    if (conclusion.empty()) {
      github.edit([&](fake::State& state) { state.runs.erase(id); });
    } else {
      github.conclude(id, conclusion);
    }
    EXPECT_THAT(awaitReply(pull, words), HasSubstr("/actions/runs/" + std::to_string(id)));
  }
  EXPECT_THAT(replies(pull), SizeIs(endings.size()));
}

TEST_F(Bench, ARunThatNeverGetsARunnerIsGivenUp) {
  const int pull = github.openPull(kRepo);
  bench(pull);
  awaitReply(pull, "⏳");
  rewindLedger("UPDATE measurements SET created_at = created_at - 32 * 3600");
  awaitReply(pull, "no result in 31 hours");
  github.awaitRuns();
}

TEST_F(Bench, ABaseThatFailsOrAPartialRunIsNeverAPass) {
  github.createRepository("acme/gated", projectWith("gate = '5%'"));
  const int pull = github.openPull("acme/gated");
  github.finish(bench(pull, "acme/gated"), artifactCosting());
  github.conclude(github.awaitDispatch(github.tip("acme/gated")).id, "failure");
  github.awaitComment("acme/gated", pull, "there is no verdict");
  EXPECT_EQ(awaitCheck(github.head("acme/gated", pull)).conclusion, "failure");

  const std::string head = github.pushToPull("acme/gated", pull, {{"Example.lean", "broken"}});
  const fake::WorkflowRun run = bench(pull, "acme/gated");
  finishRunOf(github.tip("acme/gated"));
  benchwarmer::Run partial = runCosting(kUsualCost);
  partial.failure = "Example failed to build";
  github.upload(run, archiveOf(partial));
  github.conclude(run.id, "failure");
  github.awaitComment("acme/gated", pull, "the build failed");
  EXPECT_EQ(awaitCheck(head).conclusion, "failure");
}

TEST_F(Bench, AnUploadWithATokenCompletesTheRequestToo) {
  pushMeasured();
  const int pull = github.openPull(kRepo);
  bench(pull);
  server.upload("/acme/proofs/" + github.head(kRepo, pull), artifactCosting());
  awaitReply(pull, kUnchanged);
}

TEST_F(Bench, AWebhookNeedsTheRightSignature) {
  const auto deliver = [&](const std::string& body, const std::string& secret) {
    Headers headers{{"X-GitHub-Event", "ping"}, {"X-GitHub-Delivery", "delivery-1"}};
    if (!secret.empty()) headers["X-Hub-Signature-256"] = "sha256=" + hmacSha256(secret, body);
    return httpRequest("POST", server.url("/webhook"), headers, body).status;
  };
  const std::string secret = github.state().app.webhookSecret;
  EXPECT_EQ(deliver("{}", ""), 401);
  EXPECT_EQ(deliver("{}", "another secret"), 401);
  EXPECT_EQ(deliver("{}", secret), 200);
  EXPECT_EQ(deliver("payload=%7B%7D", secret), 200);
  EXPECT_EQ(deliver(std::string(1 << 20, ' ') + "{}", secret), 200);
  EXPECT_EQ(deliver("{", secret), 400);
  EXPECT_EQ(deliver(std::string(100'000, '['), secret) / 100, 4);
  EXPECT_THAT(server.log(), AllOf(HasSubstr("delivery-1"), Not(HasSubstr(secret))));
}

}  // namespace
}  // namespace benchwarmer::testing
