#include "tests/workflows/workflow_fixture.hpp"

namespace benchwarmer::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;

struct WithoutApp : WorkflowTest {
  WithoutApp() { server.start(); }

  static fake::Files setUpFiles(const std::vector<std::string>& workflows,
                                const std::string& runner = "runner") {
    fake::Files files{{fake::kWorkflowPath, fake::shippedWorkflow()},
                      {"Example.lean", "import Example.Sums\n"}};
    for (const std::string& name : workflows) {
      files[".github/workflows/" + name] = fake::shippedWorkflow(name);
    }
    for (const char* script : {"bench.sh", "without-app.sh"}) {
      files[fs::path(runner) / script] = readFile(fs::path(SOURCE_DIR) / "runner" / script);
    }
    return files;
  }

  void configure(const fake::Strings& variables = {}) {
    github.edit([&](fake::State& state) {
      fake::Repository& repository = state.repository(kExample);
      repository.secrets = {{"BENCH_AUTH_TOKEN", kUploadToken},
                            {"BENCH_API_ENDPOINT", server.url("/")}};
      repository.variables = variables;
    });
  }

  // With no secrets set, so that a request is taken up and then fails at once.
  int openUnmeasurablePull(const fake::PullOptions& options = {}) {
    github.createRepository(kExample, setUpFiles({"bench-pr.yml"}));
    return github.openPull(kExample, options);
  }

  std::vector<fake::Comment> answersTo(int number, const std::string& author,
                                       const std::string& text) {
    const auto earlier = std::ssize(github.botComments(kExample, number));
    github.comment(kExample, number, author, text);
    github.awaitRuns();
    const auto all = github.botComments(kExample, number);
    return {all.begin() + earlier, all.end()};
  }

  std::string weeklyPath(const std::string& sha) const {
    return "/acme/example/" + sha + "/report/weekly";
  }
};

TEST_F(WithoutApp, PushesAreMeasuredFromTheCacheAndAPrivateRepositoryStaysPrivate) {
  fake::Files files = setUpFiles({"bench-main.yml"}, "tools/bench");
  files["benchwarmer.toml"] = "prepare = [\n  'echo prepared >>$GITHUB_STEP_SUMMARY',\n]\n";
  fake::ExampleProject project(github, kExample, files, true);
  configure({{"BENCH_LIBRARY_NAME", "Example"}, {"BENCHWARMER_RUNNER_PATH", "tools/bench"}});
  const std::string first = project.push();
  const fake::WorkflowRun run = lastRun("bench-main.yml");
  ASSERT_EQ(run.conclusion, "success") << run.log;
  EXPECT_THAT(jobOf(run, "measure/trusted").secrets, IsEmpty());
  EXPECT_THAT(jobOf(run, "measure/trusted").summary, HasSubstr("prepared"));
  EXPECT_EQ(server.get(weeklyPath(first)).status, 404);
  EXPECT_EQ(server.get(weeklyPath(first), bearer(kUploadToken)).status, 200);

  project.append("Example.lean", "-- edited\n");
  const std::string second = project.push();
  const fake::WorkflowRun next = lastRun("bench-main.yml");
  EXPECT_THAT(rebuiltIn(storedRun(kExample, second)), ElementsAre("Example")) << next.log;

  project.startBranch("elsewhere");
  project.push();
  github.pushTag(kExample, "v1");
  EXPECT_EQ(lastRun("bench-main.yml").id, next.id);
}

TEST_F(WithoutApp, BenchMeasuresTheMergeBaseAndThenReportsInItsStatusComment) {
  fake::ExampleProject project(github, kExample, setUpFiles({"bench-pr.yml"}));
  configure({{"BENCHWARMER_RUNS_ON", R"(["self-hosted"])"}});
  const std::string mergeBase = project.push();
  project.startBranch("slow");
  project.makeProofSlow();
  writeFile(project.path() / "runner/bench.sh", "exit 1 # The PR's own script must not run.\n");
  project.push();
  github.push(kExample, {{"README.md", "The default branch moves on.\n"}});
  const int number =
      github.openPull(kExample, {.author = "stranger", .fromFork = true, .branch = "slow"});

  const auto answers = answersTo(number, "maintainer", "Thanks!\r\n\r\n  !BENCH \r\n");
  const fake::WorkflowRun run = lastRun("bench-pr.yml");
  ASSERT_EQ(run.conclusion, "success") << run.log;
  ASSERT_EQ(answers.size(), 1);
  EXPECT_THAT(answers[0].earlierBodies, ElementsAre(HasSubstr(mergeBase.substr(0, 7))));
  EXPECT_THAT(answers[0].body, HasSubstr(fake::ExampleProject::kSlowProof));
  EXPECT_THAT(answers[0].body, HasSubstr("1 proof got slower"));
  EXPECT_THAT(github.state().comments.front().reactions, ElementsAre("eyes"));
  EXPECT_EQ(jobOf(run, "base/trusted").runsOn, R"(["self-hosted"])");
  EXPECT_EQ(jobOf(run, "base/upload").runsOn, R"(["ubuntu-latest"])");
  EXPECT_EQ(jobOf(run, "head/untrusted").runsOn, R"(["ubuntu-latest"])");
  expectPowerless(jobOf(run, "head/untrusted"));
  EXPECT_THAT(server.get("/").body, HasSubstr(kExample));
}

TEST_F(WithoutApp, TheDefaultBranchsThresholdDecides) {
  fake::Files files = setUpFiles({"bench-pr.yml"});
  files["benchwarmer.toml"] = "confirm-seconds = 0\r\nfloor = 1_000_000 # generous\r\n";
  fake::ExampleProject project(github, kExample, files);
  configure();
  project.push();
  project.startBranch("slow");
  project.makeProofSlow();
  project.push();
  const auto answers =
      answersTo(github.openPull(kExample, {.branch = "slow"}), "maintainer", "!bench");
  ASSERT_EQ(answers.size(), 1);
  EXPECT_THAT(answers[0].body, HasSubstr("Nothing got slower")) << lastRun("bench-pr.yml").log;
}

TEST_F(WithoutApp, AFailureTurnsTheStatusCommentIntoAnExplanation) {
  const auto answers = answersTo(openUnmeasurablePull(), "maintainer", "!bench full");
  const fake::WorkflowRun run = lastRun("bench-pr.yml");
  ASSERT_EQ(answers.size(), 1) << run.log;
  EXPECT_THAT(answers[0].body, HasSubstr("failed"));
  EXPECT_THAT(answers[0].body, HasSubstr("/actions/runs/" + std::to_string(run.id)));
  EXPECT_THAT(run.log, HasSubstr("BENCH_AUTH_TOKEN is not set"));
}

TEST_F(WithoutApp, OnlyACommandFromAWriterCounts) {
  const int number = openUnmeasurablePull();
  for (const char* text : {"> !bench", "```\n!bench\n```", "````\n```\n!bench", "    !bench",
                           "`!bench`", "try !bench", "!benchmark", "<!--\n!bench\n-->"}) {
    EXPECT_THAT(answersTo(number, "maintainer", text), IsEmpty()) << text;
  }
  EXPECT_EQ(answersTo(number, "helper[bot]", "!bench").size(), 1)
      << "its own comment, and no other";
  EXPECT_EQ(
      answersTo(number, "maintainer", "~~~\r\ncode\r\n~~~\r\n<!-- note -->\r\n!bench\u00a0").size(),
      1);

  const auto answers = answersTo(number, "reader", "!bench");
  ASSERT_EQ(answers.size(), 1);
  EXPECT_THAT(answers[0].body, HasSubstr("write access"));
  EXPECT_EQ(lastRun("bench-pr.yml").jobs.size(), 1);
}

TEST_F(WithoutApp, AForkPushedToAfterTheRequestIsNotRun) {
  const int number = openUnmeasurablePull({.author = "stranger", .fromFork = true});
  github.edit([&](fake::State& state) { state.issue(kExample, number).pull->pushedAt += 3600; });
  const auto answers = answersTo(number, "maintainer", "!bench");
  ASSERT_EQ(answers.size(), 1);
  EXPECT_THAT(answers[0].body, HasSubstr("pushed to after"));
  EXPECT_EQ(lastRun("bench-pr.yml").jobs.size(), 1);
}

TEST_F(WithoutApp, TheWeeklyRunOpensAnIssue) {
  fake::ExampleProject project(github, kExample, setUpFiles({"bench-weekly.yml"}));
  configure();
  const std::string sha = project.push();
  github.fireSchedule(kExample);
  const fake::WorkflowRun run = lastRun("bench-weekly.yml");
  ASSERT_EQ(run.conclusion, "success") << run.log;
  const fake::Issue issue = github.state().issue(kExample, 1);
  EXPECT_THAT(issue.title,
              ::testing::MatchesRegex("Weekly Benchmark Report - [0-9]{4}-[0-9]{2}-[0-9]{2}"));
  EXPECT_THAT(issue.body, HasSubstr("le_sumTo"));
  EXPECT_THAT(readArtifact(server.dataDirectory() / kExample / sha / "1.tar.gz").evidence.traces,
              Not(IsEmpty()));
}

}  // namespace
}  // namespace benchwarmer::testing
