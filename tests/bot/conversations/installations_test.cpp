#include <fmt/format.h>

#include "bot/http/message.hpp"
#include "config/repository_config.hpp"
#include "tests/bot/conversations/conversation.hpp"

namespace benchwarmer::testing {
namespace {

using Installing = Conversation;

std::string reportPath(const std::string& repository, const std::string& sha) {
  return fmt::format("/{}/{}/report/weekly", repository, sha);
}

fake::Files projectWithNoWorkflow() {
  fake::Files files = fake::leanProjectFiles();
  files.erase(fake::kWorkflowPath);
  return files;
}

TEST_F(Installing, ARepositoryIsHiddenFromTheMomentItTurnsPrivate) {
  const std::string report = reportPath(kRepo, pushMeasured());
  ASSERT_EQ(server.get(report).status, 200);
  github.fail({.times = -1, .status = 503});
  github.setPrivate(kRepo, true);
  EXPECT_EQ(server.get(report).status, 404);
  EXPECT_THAT(server.get("/").body + server.get("/-/metrics").body, Not(HasSubstr("acme")));
  github.clearFaults();
  github.setPrivate(kRepo, false);
  awaitStatus(report, 200);

  github.setWebhooks(fake::Webhooks::hold);
  github.setPrivate(kRepo, false);
  github.setPrivate(kRepo, true);
  github.releaseWebhooks(true);
  settle();
  EXPECT_EQ(server.get(report).status, 404);
}

TEST_F(Installing, WhatTheAppCannotSeeIsHiddenAndItsRequestsResume) {
  const std::string report = reportPath(kRepo, pushMeasured());
  const int pull = github.openPull(kRepo);
  const fake::WorkflowRun run = bench(pull);
  awaitReply(pull, "⏳");
  const auto leaveAndReturn = [&](const std::function<void(bool away)>& change) {
    change(true);
    awaitStatus(report, 404);
    change(false);
    awaitStatus(report, 200);
  };
  leaveAndReturn([&](bool away) { github.suspend("acme", away); });
  leaveAndReturn([&](bool away) { github.select(kRepo, !away); });
  leaveAndReturn(
      [&](bool away) { away ? github.uninstall("acme") : void(github.install("acme")); });
  settle();
  EXPECT_EQ(github.finish(run, artifactCosting()).status, 200);
  awaitReply(pull, kUnchanged);
}

TEST_F(Installing, HistoryFollowsTheIdThroughARenameAndATransfer) {
  server.environment["BENCHWARMER_ALLOWED_OWNERS"] = "acme, Globex";
  restart();
  github.install("globex");
  const std::string sha = pushMeasured();
  const int pull = github.openPull(kRepo);
  const fake::WorkflowRun run = bench(pull);

  github.rename(kRepo, "acme/theorems");
  github.createRepository(kRepo);
  awaitStatus(reportPath("acme/theorems", sha), 200);
  awaitStatus(reportPath(kRepo, sha), 404);
  finish(run);
  github.awaitComment("acme/theorems", pull, kUnchanged);

  github.rename("acme/theorems", "globex/theorems");
  awaitStatus(reportPath("globex/theorems", sha), 200);
  github.comment("globex/theorems", pull, "maintainer", "!bench");
  github.awaitComment("globex/theorems", pull, "Earlier report");
  github.deleteRepository("globex/theorems");
  awaitStatus(reportPath("globex/theorems", sha), 404);
}

TEST_F(Installing, AReportNeverGoesToANewRepositoryUnderTheOldName) {
  pushMeasured();
  const int pull = github.openPull(kRepo);
  const fake::WorkflowRun run = bench(pull);
  awaitReply(pull, "⏳");
  github.setWebhooks(fake::Webhooks::hold);
  github.rename(kRepo, "acme/secret");
  github.createRepository(kRepo);
  ASSERT_EQ(github.openPull(kRepo), pull);
  github.upload(run, artifactCosting());
  github.awaitComment("acme/secret", pull, kUnchanged);
  EXPECT_THAT(replies(pull), IsEmpty());
}

TEST_F(Installing, StrangersArchivesAndOtherLanguagesAreLeftAlone) {
  github.createRepository("stranger/proofs");
  github.install("stranger");
  github.createRepository("acme/site", {{"index.html", "hi"}, {fake::kWorkflowPath, "on: []"}});
  github.createRepository("acme/off", projectWith("enabled = false"));
  github.createRepository("acme/empty", {});
  const int pull = github.openPull(kRepo);
  github.setArchived(kRepo, true);
  say(pull, "!bench");
  for (const char* repository : {"stranger/proofs", "acme/site"}) {
    github.push(repository, {{"a", "1"}});
    github.comment(repository, github.openPull(repository), "maintainer", "!bench");
  }
  github.push("acme/off", {{"a", "1"}});
  settle();
  awaitLog("BENCHWARMER_ALLOWED_OWNERS");
  expectNothingWasStarted();
  EXPECT_EQ(countCalls("GET", "/repos/stranger"), 0);

  github.setArchived(kRepo, false);
  say(pull, "!bench");
  awaitReply(pull, "⏳");
}

TEST_F(Installing, AProjectInASubdirectoryIsMeasured) {
  github.createRepository("acme/mixed", {{"lean/lakefile.lean", "package example"},
                                         {fake::kWorkflowPath, fake::shippedWorkflow()}});
  const std::string sha = github.push("acme/mixed", {{"benchwarmer.toml", "project = 'lean/'"}});
  EXPECT_EQ(parseRepositoryConfig(github.awaitDispatch(sha).inputs.at("config")).project, "lean");
}

TEST_F(Installing, AMissingWorkflowIsOfferedInTheEditor) {
  github.createRepository("acme/.github", {{fake::kWorkflowPath, fake::shippedWorkflow()}});
  github.createRepository("acme/closed", projectWithNoWorkflow(), true);
  github.push("acme/closed", {{"a", "1"}});
  const int pull = github.openPull("acme/closed");
  github.comment("acme/closed", pull, "maintainer", "!bench");
  const std::string reply = github.awaitComment("acme/closed", pull, "needs its own").body;
  const size_t query = reply.find('?', reply.find(github.webUrl() + "/acme/closed/new/main")) + 1;
  const std::string fields = reply.substr(query, reply.find(')', query) - query);
  EXPECT_EQ(http::parseForm(fields),
            (http::Fields{{"filename", fake::kWorkflowPath}, {"value", fake::shippedWorkflow()}}));
  EXPECT_LT(fields.size(), 7'500);
  EXPECT_THAT(github.state().runs, IsEmpty());
}

TEST_F(Installing, OneWorkflowServesAnOrganisationOf300Repositories) {
  server.environment["BENCHWARMER_RECONCILE_SECONDS"] = "60";
  restart();
  github.uninstall("acme");
  const int64_t shared = github.createRepository(
      "acme/.github", {{fake::kWorkflowPath, fake::shippedWorkflow()},
                       {"benchwarmer.toml", "runs-on = 'large'\nthreshold = '50%'"}});
  const auto nameOf = [](int number) { return fmt::format("acme/project-{}", number); };
  const fake::Files lean = projectWithNoWorkflow();
  for (int i = 0; i < 300; ++i) {
    github.createRepository(nameOf(i), i % 25 == 24 ? lean : fake::Files{{"README", nameOf(i)}});
  }
  github.install("acme");

  std::map<int, std::string> tips;
  for (int i = 4; i < 300; i += 5) tips[i] = github.push(nameOf(i), {{"a", nameOf(i)}});
  for (int i = 24; i < 300; i += 25) {
    const fake::WorkflowRun run = github.awaitDispatch(tips[i]);
    EXPECT_EQ(run.repositoryId, shared);
    EXPECT_EQ(run.inputs.at("repository"), nameOf(i));
    EXPECT_EQ(run.inputs.at("runs_on"), R"(["large"])");
    github.finish(run, artifactCosting());
  }
  const int pull = github.openPull(nameOf(299));
  github.finish(bench(pull, nameOf(299)), artifactCosting(1.2 * kUsualCost));
  github.awaitComment(nameOf(299), pull, kUnchanged);

  const fake::WorkflowRun own =
      github.awaitDispatch(github.push(kRepo, {{"benchwarmer.toml", "threshold = '3%'"}}));
  EXPECT_NE(own.repositoryId, shared);
  EXPECT_EQ(own.inputs.at("runs_on"), R"(["large"])");
  EXPECT_EQ(parseRepositoryConfig(own.inputs.at("config")).threshold, 0.03);
  EXPECT_EQ(countCalls("POST", "/dispatches"), 14);
  // A push to another language's repository costs two calls, as does each of the few surveys.
  EXPECT_LE(countCalls("GET", "/repos/" + nameOf(104)), 4);
  EXPECT_LT(countCalls("GET", "/git/trees/"), 100);
}

TEST_F(Installing, WhatTurnedPrivateWhileTheServerWasDownIsNeverShown) {
  const std::string report = reportPath(kRepo, pushMeasured());
  restart();
  EXPECT_EQ(server.get(report).status, 200) << "it waits for GitHub's word";

  server.kill();
  github.setPrivate(kRepo, true);
  github.fail({.times = -1, .status = 503});
  server.start();
  EXPECT_EQ(server.get(report).status, 404);
  EXPECT_THAT(server.get("/").body, Not(HasSubstr(kRepo)));
  EXPECT_EQ(server.get(report, bearer(kUploadToken)).status, 200);
}

// The App loses sight of the repository, and its runs look gone before the bot hears why.
TEST_F(Installing, ARunThatOnlyLooksGoneIsNotGivenUp) {
  pushMeasured();
  const int pull = github.openPull(kRepo);
  const fake::WorkflowRun run = bench(pull);
  awaitReply(pull, "/actions/runs/");
  rewindLedger("UPDATE measurements SET dispatched_at = dispatched_at - 60");
  for (const int status : {404, 403}) {
    const size_t asked = countCalls("GET", "/actions/runs/");
    github.fail({.path = "/repos/acme/proofs", .times = -1, .status = status});
    ASSERT_TRUE(eventually([&] { return countCalls("GET", "/actions/runs/") > asked + 1; }));
    github.clearFaults();
  }
  github.finish(run, artifactCosting());
  awaitReply(pull, kUnchanged);
}

}  // namespace
}  // namespace benchwarmer::testing
