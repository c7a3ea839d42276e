#include "tests/workflows/without_app_fixture.hpp"

namespace benchwarmer::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;

TEST_F(WithoutApp, PushesAreMeasuredFromTheCacheAndAPrivateRepositoryStaysPrivate) {
  fake::Files files = setUpFiles({"bench-main.yml"}, "tools/bench");
  files["benchwarmer.toml"] = "prepare = [\n  'echo prepared >>$GITHUB_STEP_SUMMARY',\n]\n";
  fake::ExampleProject project(github, kExample, files, true);
  configure({{"BENCH_LIBRARY_NAME", "Example"}, {"BENCHWARMER_RUNNER_PATH", "tools/bench"}});
  github.edit([](fake::State& state) { state.cacheBytes = 2'000'000'000; });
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

  EXPECT_THAT(github.state().cacheKeys.begin()->second,
              ElementsAre(HasSubstr(storedRun(kExample, second).cacheDigest)));

  project.startBranch("elsewhere");
  project.push();
  github.pushTag(kExample, "v1");
  EXPECT_EQ(lastRun("bench-main.yml").id, next.id);
}

TEST_F(WithoutApp, BenchMeasuresTheMergeBaseAndThenReportsInItsStatusComment) {
  fake::Files files = setUpFiles({"bench-pr.yml"});
  files["benchwarmer.toml"] = "gate = 5\n";
  fake::ExampleProject project(github, kExample, files);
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
  ASSERT_EQ(jobOf(run, "head/upload").result, "success") << run.log;
  ASSERT_EQ(answers.size(), 1);
  EXPECT_THAT(answers[0].body, HasSubstr("gate of 5% **failed**"));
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
