#include <regex>

#include "bot/http/message.hpp"
#include "tests/bot/conversations/conversation.hpp"
#include "tests/support/server_samples.hpp"

// Which runs a request is judged from, and what its check and its links then say.
namespace benchwarmer::testing {
namespace {

class Judging : public Conversation {
 protected:
  static benchwarmer::Run byMethod(int method, double cost = kUsualCost) {
    benchwarmer::Run run = runCosting(cost);
    run.method = method;
    return run;
  }

  std::string pushByOldMethod() {
    std::string sha = github.push(kRepo, {{"benchwarmer.toml", "gate = '5%'"}});
    github.finish(github.awaitDispatch(sha), archiveOf(byMethod(kMethod - 1, kUsualCost / 2)));
    awaitCheck(sha);
    return sha;
  }

  void finishWith(const fake::WorkflowRun& job, const benchwarmer::Run& run) {
    ASSERT_EQ(github.finish(job, artifactFrom(job, run)).status, 200);
  }

  static std::string linkIn(const std::string& markdown, const std::string& before) {
    std::smatch found;
    EXPECT_TRUE(std::regex_search(markdown, found, std::regex(before + "([^)]*)\\)"))) << markdown;
    return found[1];
  }
};

TEST_F(Judging, AHeadThatWasMeasuredAgainstAnotherBaseIsMeasuredAgain) {
  const std::string base = pushMeasured({{"benchwarmer.toml", "gate = '5%'"}});
  const std::string other = pushMeasured({{"a", "1"}});
  github.edit([&](fake::State& state) { state.repository(kRepo).branches["old"] = base; });
  const int pull = github.openPull(kRepo);
  const std::string head = github.head(kRepo, pull);
  say(pull, "!bench base=old");
  finishRunOf(head);
  awaitCheck(head);

  const fake::WorkflowRun again = bench(pull);
  EXPECT_EQ(again.inputs.at("base"), other);
  finish(again, 2 * kUsualCost);
  EXPECT_EQ(awaitCheck(head, 2).conclusion, "failure");
  say(pull, "!bench");
  EXPECT_EQ(awaitCheck(head, 3).conclusion, "failure");
  EXPECT_THAT(github.state().runs, SizeIs(4));
}

TEST_F(Judging, AnotherJobsRunOfTheSameCommitIsNotTakenForTheResult) {
  pushMeasured({{"benchwarmer.toml", "gate = '5%'"}});
  const int lower = github.openPull(kRepo);
  const int upper = github.openPull(kRepo, {.changes = {{"b", "1"}}, .base = "pr-1"});
  const std::string shared = github.head(kRepo, lower);
  const fake::WorkflowRun asHead = bench(lower);
  finish(bench(upper));
  finishRunOf(shared);
  awaitReply(upper, kUnchanged);
  settle();
  finish(asHead, 2 * kUsualCost);
  EXPECT_EQ(awaitCheck(shared).conclusion, "failure");
}

TEST_F(Judging, AMergeBaseOfAnOlderMethodIsMeasuredAgain) {
  const std::string base = pushByOldMethod();
  const int pull = github.openPull(kRepo);
  finish(bench(pull));
  const fake::WorkflowRun again = github.awaitDispatch(base);
  EXPECT_EQ(again.inputs.at("trusted"), "true");
  finish(again);
  EXPECT_EQ(awaitCheck(github.head(kRepo, pull)).conclusion, "success");
}

TEST_F(Judging, SoIsTheCommitBeforeAPush) {
  const std::string base = pushByOldMethod();
  const std::string head = github.push(kRepo, {{"a", "1"}});
  finishRunOf(head);
  finishRunOf(base);
  EXPECT_THAT(awaitCheck(head).title, HasSubstr(kUnchanged));
}

TEST_F(Judging, AHeadOfAnUnexpectedMethodGetsANewBaseOnceAndElseNoVerdict) {
  const std::string base = pushMeasured({{"benchwarmer.toml", "gate = '5%'"}});
  const int pull = github.openPull(kRepo);
  const std::string head = github.head(kRepo, pull);
  finishWith(bench(pull), byMethod(kMethod - 1));
  finishRunOf(base);
  const fake::CheckRun check = awaitCheck(head);
  EXPECT_EQ(check.conclusion, "failure");
  EXPECT_THAT(check.summary, HasSubstr("different methods"));

  finishWith(bench(pull), byMethod(kMethod - 1));
  finishWith(github.awaitDispatch(base), byMethod(kMethod - 1));
  EXPECT_EQ(awaitCheck(head, 2).conclusion, "success");
}

TEST_F(Judging, DearNewCodeIsANoticeThatPassesAGateButNotABudget) {
  benchwarmer::Run grown = runCosting(kUsualCost);
  Module& module = grown.modules[0];
  module.sourceHash = "edited";
  module.declarations.edit().push_back({.name = "Example.«<b>»", .line = 9, .heartbeats = 40'000});
  *module.heartbeats += 40'000;
  const auto checkUnder = [&](const std::string& config) {
    pushMeasured({{"benchwarmer.toml", config}});
    const int pull = github.openPull(kRepo);
    finishWith(bench(pull), grown);
    return awaitCheck(github.head(kRepo, pull));
  };
  const fake::CheckRun gated = checkUnder("gate = '5%'");
  EXPECT_EQ(gated.conclusion, "success");
  EXPECT_THAT(gated.title, AllOf(HasSubstr("🟠"), Not(HasSubstr("`"))));
  ASSERT_THAT(gated.annotations, Not(IsEmpty()));
  EXPECT_EQ(gated.annotations[0].level, "notice");
  EXPECT_EQ(gated.annotations[0].line, 9);
  EXPECT_EQ(checkUnder("budget = '5%'").conclusion, "failure");

  say(1, "!bench");
  const std::string folded = awaitReply(1, "Earlier report");
  EXPECT_THAT(folded.substr(0, folded.find("</summary>")),
              AllOf(HasSubstr("&lt;b&gt;"), Not(HasSubstr("<b>"))));
}

TEST_F(Judging, PostedLinksOpenTheSameRunsAfterMoreRunsAndARename) {
  const std::string base = pushMeasured();
  const int pull = github.openPull(kRepo);
  const std::string head = github.head(kRepo, pull);
  const fake::WorkflowRun job = bench(pull);
  Evidence evidence{.base = base};
  evidence.traces = {{"Example",
                      Clock::heartbeats,
                      {{"Example.slow", {{"grind", kUsualCost}}}},
                      {{"Example.slow", {{"grind", 2 * kUsualCost}}}}},
                     {"Example"}};
  std::vector<ArtifactFile> files = toArtifactFiles(runCosting(2 * kUsualCost), evidence);
  files.push_back({profilePathInArtifact("Example"), R"({"meta": "first"})"});
  ASSERT_EQ(github.finish(job, archiveOf(files)).status, 200);
  const std::string report = awaitReply(pull, kSlower);
  const std::string details = linkIn(report, "\\[details\\]\\(");
  const std::string trace = linkIn(report, "perfetto.dev/#!/\\?url=");
  const std::string profiler = linkIn(report, "\\[profile\\]\\(");
  const std::string firstTrace = httpGet(trace).body;
  ASSERT_THAT(firstTrace, HasSubstr("traceEvents"));
  const auto expectTheSame = [&] {
    EXPECT_THAT(httpGet(details).body,
                AllOf(HasSubstr(kSlower), HasSubstr("grind"), HasSubstr("+100%")));
    EXPECT_EQ(httpGet(trace).body, firstTrace);
    const std::string viewer = httpGet(profiler).headers["location"];
    EXPECT_EQ(httpGet(http::percentDecode(viewer.substr(viewer.rfind('/') + 1))).body,
              R"({"meta": "first"})");
  };
  expectTheSame();

  benchwarmer::Run later = runCosting(3 * kUsualCost);
  later.modules[0].wallSeconds = 9;
  const auto uploadBoth = [&] {
    for (const std::string& sha : {base, head}) {
      ASSERT_EQ(server.upload("/acme/proofs/" + sha, archiveOf(later)).status, 200);
    }
  };
  uploadBoth();
  expectTheSame();
  github.rename(kRepo, "acme/theorems");
  awaitStatus("/acme/theorems", 200);
  expectTheSame();
  EXPECT_EQ(server.get("/acme/proofs/" + head + "?base=" + base).status, 200);
  github.createRepository(kRepo);
  settle();
  uploadBoth();
  expectTheSame();

  github.setPrivate("acme/theorems", true);
  EXPECT_EQ(httpGet(details).status, 404);
  EXPECT_EQ(httpGet(trace).status, 404);
}

}  // namespace
}  // namespace benchwarmer::testing
