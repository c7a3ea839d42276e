#include <fmt/format.h>

#include "analysis/support/text.hpp"
#include "tests/support/run_text.hpp"
#include "tests/support/server_samples.hpp"
#include "tests/workflows/without_app_fixture.hpp"

namespace benchwarmer::testing {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;

// These are about decisions, so the measuring job only says what it was asked for, and each test
// uploads the runs that it needs.
constexpr const char* kTellingWorkflow = R"(on:
  workflow_call:
    inputs: {repository: {}, sha: {}, base: {}, trusted: {}, mode: {}, runs_on: {}, config: {}, cache_digests: {}}
jobs:
  measure:
    runs-on: ${{ inputs.runs_on }}
    permissions: {contents: read}
    steps:
      - run: echo "${{ inputs.sha }} base=${{ inputs.base }} trusted=${{ inputs.trusted }} ${{ inputs.mode }}" >$GITHUB_STEP_SUMMARY
)";

struct BenchForms : WithoutApp {
  void open(const fake::Files& extras = {}, const fake::PullOptions& options = {}) {
    fake::Files files = setUpFiles({"bench-pr.yml"});
    files[fake::kWorkflowPath] = kTellingWorkflow;
    for (const auto& [path, text] : extras) files[path] = text;
    github.createRepository(kExample, files);
    configure({{"BENCHWARMER_RUNS_ON", "own"}});
    base = github.tip(kExample);
    number = github.openPull(kExample, options);
    head = github.head(kExample, number);
  }

  std::string ask(const std::string& text, const std::string& author = "maintainer") {
    const std::vector<fake::Comment> answers = answersTo(number, author, text);
    EXPECT_LE(answers.size(), 1);
    return answers.empty() ? "" : answers.back().body;
  }

  std::vector<std::string> measured() const {
    std::vector<std::string> asked;
    for (const fake::JobRecord& job : lastRun("bench-pr.yml").jobs) {
      if (job.name.ends_with("/measure")) asked.emplace_back(trim(job.summary));
    }
    return asked;
  }

  void store(const std::string& sha, benchwarmer::Run run, bool trusted) const {
    run.commit = sha;
    const HttpReply reply = server.upload(fmt::format("/{}/{}", kExample, sha), archiveOf(run),
                                          {{"X-Benchwarmer-Trusted", trusted ? "true" : "false"}});
    ASSERT_EQ(reply.status, 200) << reply.body;
  }

  // As the first release had it.
  static fake::Files firstWorkflow() {
    std::string text = fake::shippedWorkflow("bench-pr.yml");
    for (const char* since : {"  BENCH_WORKFLOW_VERSION: \"2\"\n", ", actions: write",
                              ", checks: write", "!needs.plan.outputs.base_fork && "}) {
      EXPECT_THAT(text, HasSubstr(since));
      text = replaceAll(text, since, "");
    }
    return {{".github/workflows/bench-pr.yml", text}};
  }

  std::string base;
  std::string head;
  int number = 0;
};

TEST_F(BenchForms, OnlyACommandFromAWriterCounts) {
  open();
  for (const char* text : {"> !bench", "```\n!bench\n```", "try !bench"}) {
    EXPECT_EQ(ask(text), "") << text;
  }
  EXPECT_EQ(ask("!bench", "helper[bot]"), "!bench") << "its own comment, and no other";
  EXPECT_THAT(ask("!bench", "reader"), HasSubstr("needs write permission"));
  EXPECT_THAT(ask("@benchwarmer **!bench help**"), HasSubstr("`!bench cancel`"));
  EXPECT_THAT(ask("! bench fast"), HasSubstr("did not understand `fast`"));
  EXPECT_THAT(ask("!bench base=nowhere"), HasSubstr("no branch, tag or commit `nowhere`"));
  EXPECT_THAT(ask("!bench fix"), HasSubstr("needs the Benchwarmer App"));
  EXPECT_THAT(ask("!bench 1234567"), HasSubstr("does not name one commit"));
  EXPECT_THAT(measured(), IsEmpty());
}

TEST_F(BenchForms, ACommitABaseAndFullCanBeChosen) {
  open();
  github.pushToPull(kExample, number, {{"Example.lean", "-- again\n"}});
  const std::string other = github.push(kExample, {{"A.lean", ""}}, "release");
  ask(fmt::format("!bench {:.8} full base=release", head));
  EXPECT_THAT(measured(), ElementsAre(other + " base= trusted=",
                                      fmt::format("{} base={} trusted= full", head, other)));
  EXPECT_EQ(jobOf(lastRun("bench-pr.yml"), "base/measure").runsOn, "own");

  ask("!bench base=" + other);
  for (const char* job : {"base/measure", "head/measure"}) {
    EXPECT_EQ(jobOf(lastRun("bench-pr.yml"), job).runsOn, "") << "a SHA may be any fork's";
  }
}

TEST_F(BenchForms, OnlyATrustedCompleteRunOfThisMethodServesAsTheBase) {
  open();
  const benchwarmer::Run good = runFromText("A 1s a=1000");
  benchwarmer::Run partial = good;
  partial.failure = "A failed to build.";
  benchwarmer::Run older = good;
  older.method = kMethod - 1;
  const std::string headJob = fmt::format("{} base={} trusted=", head, base);
  for (const auto& [run, trusted] : {std::pair(good, false), {partial, true}, {older, true}}) {
    store(base, run, trusted);
    ask("!bench");
    EXPECT_THAT(measured(), ElementsAre(base + " base= trusted=true", headJob));
  }
  store(base, good, true);
  ask("!bench");
  EXPECT_THAT(measured(), ElementsAre(headJob));
}

TEST_F(BenchForms, TheDefaultBranchsSettingsDecideAndTheGateHolds) {
  open({{"benchwarmer.toml", "gate = 5\r\nbudget = '50%'\r\nfloor = 1_000 # generous\r\n"}});
  const auto judge = [&](const char* run) {
    if (run != nullptr) store(head, runFromText(run), false);
    const std::string answer = ask("!bench");
    return answer + github.state().checks.back().conclusion + lastRun("bench-pr.yml").conclusion;
  };
  store(base, runFromText("A 1s a=1000"), true);
  EXPECT_THAT(judge(nullptr), AllOf(HasSubstr("no report"), HasSubstr("failurefailure")));
  EXPECT_THAT(judge("A 1s a=1400 edited"),
              AllOf(HasSubstr("🟢"), HasSubstr("**passed**"), HasSubstr("successsuccess")));
  EXPECT_THAT(judge("A 1s a=1000 b=600 edited"),
              AllOf(HasSubstr("**failed**"), HasSubstr("failurefailure")));
  EXPECT_EQ(github.state().checks.back().sha, head);

  const size_t checks = github.state().checks.size();
  EXPECT_THAT(ask("!bench base=main"), AllOf(HasSubstr("###"), Not(HasSubstr("gate of"))));
  EXPECT_EQ(github.state().checks.size(), checks);
}

TEST_F(BenchForms, AMistakeInTheSettingsIsNamed) {
  open({{"benchwarmer.toml", "gaet = 5\n"}});
  EXPECT_THAT(ask("!bench"), HasSubstr("line 1"));
  EXPECT_THAT(measured(), IsEmpty());
}

TEST_F(BenchForms, CancellingStopsTheRunOfAStatusCommentThatIsOurs) {
  open();
  ask("!bench");
  const int64_t run = lastRun("bench-pr.yml").id;
  const fake::Comment answer = github.botComments(kExample, number).at(0);
  const auto cancelWhileSaidBy = [&](const std::string& author) {
    github.edit([&](fake::State& state) {
      state.runs.at(run).status = "waiting";
      fake::Comment& status = *std::ranges::find(state.comments, answer.id, &fake::Comment::id);
      status.body = answer.earlierBodies.at(0);
      status.author = author;
    });
    const int64_t newest = github.state().runs.rbegin()->first;
    github.comment(kExample, number, "maintainer", "!bench cancel");
    github.waitUntil("the command's own run", [&](fake::State& state) {
      const fake::WorkflowRun& last = state.runs.rbegin()->second;
      return last.id > newest && last.status == "completed";
    });
    return github.botComments(kExample, number);
  };
  EXPECT_THAT(cancelWhileSaidBy("stranger").back().body, HasSubstr("nothing to cancel"));
  EXPECT_EQ(github.state().runs.at(run).status, "waiting");
  EXPECT_THAT(cancelWhileSaidBy(answer.author).front().body, HasSubstr("was cancelled"));
  EXPECT_EQ(github.state().runs.at(run).conclusion, "cancelled");
}

TEST_F(BenchForms, AForkPushedToAfterTheRequestRunsOnlyByItsWholeSha) {
  open({}, {.author = "stranger", .fromFork = true});
  github.edit([&](fake::State& state) { state.issue(kExample, number).pull->pushedAt += 3600; });
  EXPECT_THAT(ask("!bench"), HasSubstr("a push after that comment"));
  EXPECT_THAT(measured(), IsEmpty());
  ask("!bench " + head);
  EXPECT_EQ(jobOf(lastRun("bench-pr.yml"), "head/measure").runsOn, "");
}

TEST_F(BenchForms, AMissingSecretIsAnswered) {
  open();
  for (const char* secret : {"BENCH_AUTH_TOKEN", "BENCH_API_ENDPOINT"}) {
    github.edit([&](fake::State& state) { state.repository(kExample).secrets.erase(secret); });
    const std::string answer = ask("!bench");
    const int64_t run = lastRun("bench-pr.yml").id;
    EXPECT_THAT(answer, AllOf(HasSubstr("failed"), HasSubstr(fmt::format("/runs/{}", run))));
  }
}

TEST_F(BenchForms, TheFirstWorkflowStillWorksAndIsRefusedWhatItCannotDoSafely) {
  fake::Files files = firstWorkflow();
  files["benchwarmer.toml"] = "gate = 5\n";
  open(files);
  store(base, runFromText("A 1s a=1000"), true);
  store(head, runFromText("A 1s a=2000 edited"), false);
  EXPECT_THAT(ask("!bench"), AllOf(HasSubstr("🔴"), HasSubstr("**failed**")));
  EXPECT_EQ(lastRun("bench-pr.yml").conclusion, "failure");
  EXPECT_THAT(ask("!bench cancel"), HasSubstr("newer `bench-pr.yml`"));
  const std::string other = github.push(kExample, {{"A.lean", ""}}, "release");
  EXPECT_THAT(ask("!bench base=" + other), HasSubstr("newer `bench-pr.yml`"));
}

}  // namespace
}  // namespace benchwarmer::testing
