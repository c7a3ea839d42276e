#include "config/repository_config.hpp"
#include "tests/bot/conversations/conversation.hpp"
#include "tests/support/server_samples.hpp"

namespace benchwarmer::testing {
namespace {

using Trust = Conversation;

TEST_F(Trust, AnOidcTokenUploadsOnlyWhatItsRunWasDispatchedFor) {
  const int64_t otherId = github.createRepository("acme/other");
  const int pull = github.openPull(kRepo);
  const fake::WorkflowRun run = bench(pull);
  const fake::WorkflowRun baseRun = github.awaitDispatch(github.tip(kRepo));
  const std::string head = "/acme/proofs/" + github.head(kRepo, pull);
  const auto upload = [&](const std::string& path, const std::string& token) {
    return server.upload(path, artifactCosting(), bearer(token));
  };
  const auto withClaim = [&](const std::string& name, const std::string& value) {
    return upload(head, github.oidcToken(run.id, server.url(), {{name, value}})).status;
  };
  const std::string token = github.oidcToken(run.id, server.url());
  EXPECT_EQ(upload("/acme/proofs/" + github.tip(kRepo), token).status, 403);
  EXPECT_EQ(upload("/acme/other/" + github.head(kRepo, pull), token).status, 403);
  EXPECT_EQ(upload(head, github.oidcToken(baseRun.id, server.url())).status, 403);
  EXPECT_EQ(withClaim("repository_id", std::to_string(otherId)), 403);
  EXPECT_EQ(withClaim("aud", "elsewhere"), 401);
  EXPECT_EQ(withClaim("iss", github.webUrl() + "/elsewhere"), 401);
  EXPECT_EQ(upload(head, token.substr(0, token.size() - 8) + "AAAAAAAA").status, 401);
  // No header says that it is untrusted; the dispatch does.
  EXPECT_THAT(upload(head, token).body, HasSubstr(R"("trusted":false)"));
}

TEST_F(Trust, APushAfterTheCommentIsNotRunUnlessNamedInFull) {
  pushMeasured();
  const int pull = github.openPull(kRepo, {.author = "stranger", .fromFork = true});
  github.setWebhooks(fake::Webhooks::hold);
  say(pull, "!bench");
  const UnixTime asked = currentTime();
  ASSERT_TRUE(eventually([&] { return currentTime() > asked; }));
  const std::string unseen = github.pushToPull(kRepo, pull, {{"lakefile.toml", "unreviewed"}});
  github.releaseWebhooks();
  EXPECT_THAT(awaitReply(pull, "a push after that comment"), HasSubstr("!bench " + unseen));
  EXPECT_THAT(github.state().runs, SizeIs(1));
  say(pull, "!bench " + unseen);
  github.awaitDispatch(unseen);
}

TEST_F(Trust, SettingsComeFromTheDefaultBranchAndForksRunOnHostedRunners) {
  pushMeasured({{"benchwarmer.toml", "runs-on = ['self-hosted', 'big']\r\nthreshold = '60%'"}});
  const fake::Files ownRules{{"benchwarmer.toml", "forks-run-on = 'self-hosted'\nthreshold = 1"}};
  const int fork = github.openPull(kRepo, {ownRules, "stranger", true});
  const fake::WorkflowRun run = bench(fork);
  EXPECT_EQ(run.inputs.at("runs_on"), R"(["ubuntu-latest"])");
  EXPECT_EQ(parseRepositoryConfig(run.inputs.at("config")).threshold, 0.6);
  github.finish(run, artifactCosting(1.5 * kUsualCost));
  EXPECT_THAT(awaitReply(fork, kUnchanged), HasSubstr("&threshold=60)"));
  EXPECT_EQ(bench(github.openPull(kRepo)).inputs.at("runs_on"), R"(["self-hosted","big"])");
}

TEST_F(Trust, ATypoInTheSettingsIsToldWithItsLine) {
  const std::string sha = github.push(kRepo, {{"benchwarmer.toml", "\ngaet = '5%'"}});
  EXPECT_THAT(awaitCheck(sha).summary, HasSubstr("line 2"));
  const int pull = github.openPull(kRepo);
  say(pull, "!bench");
  awaitReply(pull, "line 2: unknown key 'gaet'. Did you mean 'gate'?");
  settle();
  EXPECT_THAT(github.state().runs, IsEmpty());
  EXPECT_THAT(github.state().checks, SizeIs(1));
}

TEST_F(Trust, OnlyTrustedRunsLendTheirCache) {
  const auto savingCache = [](char digit) {
    benchwarmer::Run run = runCosting(kUsualCost);
    run.cacheDigest = std::string(64, digit);
    return archiveOf(run);
  };
  github.finish(github.awaitDispatch(github.push(kRepo, {{"a", "1"}})), savingCache('a'));
  const int first = github.openPull(kRepo);
  const int second = github.openPull(kRepo, {.changes = {{"b", "1"}}});
  github.finish(github.awaitDispatch(github.push(kRepo, {{"a", "2"}})), savingCache('b'));
  github.finish(bench(first), savingCache('c'));
  EXPECT_EQ(bench(second).inputs.at("cache_digests"),
            std::string(64, 'a') + "," + std::string(64, 'b'));
}

TEST_F(Trust, AStackedBaseIsMeasuredUntrustedAndServesOnlyItsPullRequest) {
  const std::string lower = github.push(kRepo, {{"a", "1"}}, "lower");
  for (const char* change : {"one", "two"}) {
    const int pull = github.openPull(kRepo, {.changes = {{"b", change}}, .base = "lower"});
    github.finish(bench(pull), artifactCosting());
    const fake::WorkflowRun baseRun = github.awaitDispatch(lower);
    EXPECT_EQ(baseRun.inputs.at("trusted"), "false");
    github.finish(baseRun, artifactCosting());
    awaitReply(pull, kUnchanged);

    github.pushToPull(kRepo, pull, {{"c", "1"}});
    github.finish(bench(pull), artifactCosting(2 * kUsualCost));
    awaitReply(pull, kSlower);
  }
  EXPECT_THAT(github.state().runs, SizeIs(6));
}

}  // namespace
}  // namespace benchwarmer::testing
