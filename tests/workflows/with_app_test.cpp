#include <fmt/format.h>

#include "tests/support/server_samples.hpp"
#include "tests/workflows/workflow_fixture.hpp"

namespace benchwarmer::testing {
namespace {

using ::testing::AllOf;
using ::testing::AnyOf;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::StartsWith;

struct WithApp : WorkflowTest {
  WithApp() {
    for (const auto& [name, value] : github.serverEnvironment()) server.environment[name] = value;
    server.start();
    github.connect(server.url());
    github.install("acme");
  }

  fake::WorkflowRun runFor(const std::string& sha) {
    const int64_t id = github.awaitDispatch(sha).id;
    github.awaitRuns();
    return github.state().runs.at(id);
  }

  fake::Files withWorkflow{{fake::kWorkflowPath, fake::shippedWorkflow()}};
};

TEST_F(WithApp, BenchOnAPrivatePullNamesTheSlowProofAndRebuildsOnlyWhatChanged) {
  fake::ExampleProject project(github, kExample, withWorkflow, true);
  // Left from classic: it must reach no server that a dispatch names.
  github.edit(
      [](fake::State& state) { state.repository(kExample).secrets["BENCH_AUTH_TOKEN"] = "stale"; });
  const fake::WorkflowRun pushed = runFor(project.push());
  EXPECT_EQ(jobOf(pushed, "trusted").timeoutMinutes, "360");
  github.edit([](fake::State& state) {
    state.repository(kExample).variables["BENCHWARMER_TIMEOUT_MINUTES"] = "900";
  });
  ASSERT_EQ(pushed.conclusion, "success") << pushed.log;
  EXPECT_THAT(jobOf(pushed, "trusted").summary, HasSubstr("Slowest Declarations"));

  project.startBranch("slow");
  project.makeProofSlow();
  writeFile(project.path() / "benchwarmer.toml",
            "prepare = ['echo the PR chose the settings; false']\n");
  const std::string head = project.push();
  const int number =
      github.openPull(kExample, {.author = "stranger", .fromFork = true, .branch = "slow"});
  github.comment(kExample, number, "maintainer", "!bench");
  const fake::WorkflowRun asked = runFor(head);
  ASSERT_EQ(asked.conclusion, "success") << asked.log;

  EXPECT_THAT(github.awaitComment(kExample, number, fake::ExampleProject::kSlowProof).body,
              HasSubstr("1 proof got slower"));
  EXPECT_EQ(github.botComments(kExample, number).size(), 1);
  expectPowerless(jobOf(asked, "untrusted"));
  EXPECT_EQ(jobOf(asked, "untrusted").timeoutMinutes, "900");
  EXPECT_EQ(jobOf(asked, "upload").permissions, (fake::Strings{{"id-token", "write"}}));
  EXPECT_THAT(rebuiltIn(storedRun(kExample, head)), ElementsAre("Example", "Example.Sums"));
  EXPECT_EQ(github.state().cacheKeys.at(pushed.repositoryId).size(), 1);

  github.comment(kExample, number, "maintainer", "!bench fix");
  expectPowerless(jobOf(runFor(head), "untrusted"));
  github.waitUntil("the review", [](const fake::State& state) { return !state.reviews.empty(); });
  const fake::Review review = github.state().reviews.front();
  ASSERT_EQ(review.comments.size(), 1) << review.body;
  EXPECT_THAT(review.comments[0].body,
              HasSubstr("```suggestion\n  intro a b; rw [Nat.add_comm]\n```"));
}

TEST_F(WithApp, WithNoBaseRunAProjectThatBringsItsOwnBuildIsMeasuredOnlyWhereTheChangeReaches) {
  fake::Files files = withWorkflow;
  files["benchwarmer.toml"] = "prepare = ['lake build']\n";
  files["Example.lean"] = "import Example.Sums\nimport Example.Tree\n";
  fake::ExampleProject project(github, kExample, files);
  github.select(kExample, false);
  project.push();
  github.select(kExample, true);
  project.startBranch("slow");
  project.makeProofSlow();
  const std::string head = project.push();
  const int number = github.openPull(kExample, {.branch = "slow"});
  github.comment(kExample, number, "maintainer", "!bench");
  github.awaitCheckOf(head);

  EXPECT_THAT(github.botComments(kExample, number).at(0).body,
              AllOf(HasSubstr("🔴"), HasSubstr(fake::ExampleProject::kSlowProof)));
  EXPECT_EQ(github.state().runs.size(), 1);
  const benchwarmer::Run run = storedRun(kExample, head);
  EXPECT_THAT(rebuiltIn(run), ElementsAre("Example", "Example.Sums"));
  EXPECT_EQ(run.modulesLeftOut, 1);
}

TEST_F(WithApp, ALongJobGetsAFirstLookAndShardsAndOutlastsOneThatDies) {
  fake::Files files = withWorkflow;
  files["benchwarmer.toml"] = "max-runners = 3\n";
  files["Example.lean"] = "";
  constexpr int kUsers = 6;
  for (int i = 1; i <= kUsers; ++i) {
    files[fmt::format("Example/Use{}.lean", i)] =
        fmt::format("import Example.Sums\ntheorem use{0} : sumTo {0} = sumTo {0} := rfl\n", i);
    files["Example.lean"] += fmt::format("import Example.Use{}\n", i);
  }
  fake::ExampleProject project(github, kExample, files);
  const std::string base = project.push();
  runFor(base);
  // The plan follows from the base's seconds, so these stand in for a large project's.
  benchwarmer::Run slow = storedRun(kExample, base);
  slow.machine.cores = 1;
  for (Module& module : slow.modules) {
    if (module.name.starts_with("Example.Use")) module.wallSeconds = module.cpuSeconds = 200;
  }
  ASSERT_EQ(server.upload("/acme/example/" + base, archiveOf(slow)).status, 200);

  project.startBranch("slow");
  project.makeProofSlow();
  const std::string head = project.push();
  const int number = github.openPull(kExample, {.branch = "slow"});
  github.edit([](fake::State& state) { state.modeThatDies = "changes 2/3"; });
  github.comment(kExample, number, "maintainer", "!bench");
  github.awaitCheckOf(head);

  const std::vector<fake::Comment> comments = github.botComments(kExample, number);
  ASSERT_EQ(comments.size(), 1);
  EXPECT_THAT(comments[0].earlierBodies, Contains(HasSubstr("provisional")));
  EXPECT_THAT(comments[0].body, AllOf(HasSubstr("🔴"), HasSubstr(fake::ExampleProject::kSlowProof),
                                      Not(HasSubstr("provisional"))));
  std::vector<std::string> jobs;
  for (const auto& [id, run] : github.state().runs) {
    if (run.inputs.at("sha") != head) continue;
    jobs.push_back(run.inputs.at("mode"));
    EXPECT_THAT(run.log, AnyOf(HasSubstr("Cache restored"), HasSubstr("shutdown signal")));
  }
  ASSERT_GE(jobs.size(), 5);
  EXPECT_THAT(
      std::vector(jobs.begin(), jobs.begin() + 5),
      ElementsAre("first-look", "changes 1/3", "changes 2/3", "changes 3/3", "changes 2/3"));
  EXPECT_THAT(jobs, Not(Contains(""))) << "no ordinary job was needed";
  const benchwarmer::Run merged = storedRun(kExample, head);
  ASSERT_EQ(merged.modules.size(), slow.modules.size());
  EXPECT_EQ(rebuiltIn(merged).size(), merged.modules.size());
  EXPECT_EQ(findModule(merged, "Example.Use1")->declarations.size(), 1);
  EXPECT_EQ(github.state().cacheKeys.at(comments[0].repositoryId).size(), 1);
}

TEST_F(WithApp, APullThatDoesNotBuildGetsLeansError) {
  fake::ExampleProject project(github, kExample, withWorkflow);
  project.replace("Example.lean", "import Example.Compiler\nimport Example.Sums\n", "");
  runFor(project.push());
  project.startBranch("broken");
  project.append("Example/Tree.lean", "theorem wrong : False := missing_lemma\n");
  const std::string head = project.push();
  const int number = github.openPull(kExample, {.branch = "broken"});
  github.comment(kExample, number, "maintainer", "!bench");

  const fake::WorkflowRun run = runFor(head);
  EXPECT_EQ(run.conclusion, "failure");
  EXPECT_EQ(jobOf(run, "upload").result, "success") << run.log;
  EXPECT_THAT(github.awaitComment(kExample, number, "missing_lemma").body,
              HasSubstr("Example.Tree"));
}

TEST_F(WithApp, TheOrganisationsWorkflowKeepsItsRepositoriesCachesApart) {
  const int64_t home = github.createRepository("acme/.github", withWorkflow);
  const fake::Files small{{"Example.lean", "import Example.Sums\n"}};
  fake::ExampleProject first(github, kExample, small);
  fake::ExampleProject second(github, "acme/example-two", small);
  ASSERT_EQ(runFor(first.push()).repositoryId, home);

  second.append("Example.lean", "-- the second\n");
  EXPECT_THAT(runFor(second.push()).log, Not(HasSubstr("Cache restored")));
  EXPECT_THAT(github.state().cacheKeys.at(home),
              ElementsAre(StartsWith("benchwarmer/acme/example/"),
                          StartsWith("benchwarmer/acme/example-two/")));

  first.append("Example.lean", "-- again\n");
  const std::string again = first.push();
  EXPECT_THAT(runFor(again).log, HasSubstr("Cache restored from key: benchwarmer/acme/example/"));
  EXPECT_THAT(rebuiltIn(storedRun(kExample, again)), ElementsAre("Example"));
}

}  // namespace
}  // namespace benchwarmer::testing
