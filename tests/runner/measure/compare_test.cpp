#include "analysis/support/json.hpp"
#include "tests/runner/measure/lean_project.hpp"

namespace benchwarmer::testing {
namespace {

std::string proofBy(const std::string& tactic) {
  return "\ntheorem comm : ∀ a b : Fin 16, a.val + b = b + a := by\n  " + tactic + "\n";
}

constexpr const char* kQuickProof = "intro a b; exact Nat.add_comm _ _";

TEST(ComparingRevisions, NamesTheProofAndItsTacticAndLeavesTheWorkingTreeAlone) {
  const LeanProject project({{"Demo/A.lean", proofBy(kQuickProof)}, {"Demo/B.lean", "def b := 1"}});
  git(project.root(), {"switch", "--quiet", "--create", "slow"});
  project.write("Demo/A.lean", proofBy("decide"));
  project.commit();
  project.write("Demo/B.lean", "not even Lean");

  const ProcessResult result =
      project.command({"compare", "main", "HEAD", "--json", "--fail-if-regression", "5%",
                       "--summary", project.outside("summary.md")});
  ASSERT_EQ(result.exitCode, 3) << result.err;
  const json::Document report(result.out);
  const json::View first = report["regressions"].items().at(0);
  EXPECT_EQ(first["declaration"].string(), "comm");
  EXPECT_EQ(first["line"].integer(), 2);
  EXPECT_THAT(first["cause"].string(), ::testing::AnyOf("decide", "kernel"));
  EXPECT_EQ(report["head"]["totals"]["rebuilt_modules"].integer(), 1);
  EXPECT_THAT(readFile(project.outside("summary.md")), ::testing::HasSubstr("1 proof got slower"));
  EXPECT_EQ(project.status(), "M Demo/B.lean");
  EXPECT_TRUE(readArtifactFile(project.root() / ".lake/benchwarmer/latest.tar.gz",
                               profilePathInArtifact("Demo.A")));
}

TEST(ComparingRevisions, RerunsCatchWhatHeartbeatsMiss) {
  const LeanProject project(
      LeanProject::Files{{"Demo/A.lean", proofBy(std::string("sleep 1; ") + kQuickProof)}});
  project.write("Demo/A.lean", proofBy(std::string("sleep 2000; ") + kQuickProof));
  const ProcessResult result = project.command({"run", "--base", "main", "--json"});
  ASSERT_EQ(result.exitCode, 0) << result.err;
  const json::Document report(result.out);
  const json::View first = report["regressions"].items().at(0);
  EXPECT_EQ(first["declaration"].string(), "comm");
  EXPECT_EQ(first["metric"].string(), "wall_seconds");
  EXPECT_EQ(first["cause"].string(), "sleep");
}

TEST(ComparingRevisions, TheBaseLendsItsBuildWithoutRemovingAnythingOfTheUsers) {
  const LeanProject project(
      LeanProject::Files{{"Demo/A.lean", "def a := 1"}, {"Demo/B.lean", "def b := 1"}});
  project.write("Demo/A.lean", "def a := 2");
  project.write(".lake/build/doc/index.html", "hours of work");
  EXPECT_THAT(rebuiltIn(project.measure({"--base", "main"})), ::testing::ElementsAre("Demo.A"));
  EXPECT_TRUE(fs::exists(project.root() / ".lake/build/doc/index.html"));
}

TEST(ComparingRevisions, FindsADependencyBesideTheRepository) {
  const LeanProject project(
      {{"lakefile.toml", std::string(kLakefile) + "[[require]]\nname = 'dep'\npath = '../dep'\n"},
       {"Demo/A.lean", "import Dep"}});
  writeFile(project.outside("dep/lakefile.toml"), "name = 'dep'\n[[lean_lib]]\nname = 'Dep'\n");
  writeFile(project.outside("dep/Dep.lean"), "def dep := 1");
  const ProcessResult result = project.command({"compare", "HEAD", "HEAD"});
  EXPECT_EQ(result.exitCode, 0) << result.out;
  EXPECT_EQ(project.status(), "");
}

TEST(ComparingRevisions, ABaseThatIsMissingOrBrokenIsNeverAPass) {
  const LeanProject project(LeanProject::Files{{"Demo/A.lean", "def a : Nat := missing"}});
  project.write("Demo/A.lean", "def a := 1");
  project.commit();
  EXPECT_EQ(project.command({"compare", "HEAD~", "HEAD", "--fail-if-regression", "5"}).exitCode, 3);
  const ProcessResult unknown = project.command({"compare", "nowhere", "HEAD"});
  EXPECT_EQ(unknown.exitCode, 1);
  EXPECT_THAT(unknown.err,
              ::testing::HasSubstr("\"nowhere\" is not a file, a stored run or a git revision"));
}

TEST(Weekly, TheSlowestModulesGetMeasuredSeconds) {
  const LeanProject project(
      LeanProject::Files{{"Demo/A.lean", proofBy(std::string("sleep 300; ") + kQuickProof)}});
  const Declaration declaration =
      project.measure({"--trace-slowest", "3"}).modules.at(0).declarations[0];
  EXPECT_FALSE(declaration.secondsEstimated);
  EXPECT_GE(declaration.seconds, 0.3);
}

}  // namespace
}  // namespace benchwarmer::testing
