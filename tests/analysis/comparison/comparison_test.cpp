#include "tests/analysis/comparison/sides.hpp"

namespace benchwarmer::testing {
namespace {

using ::testing::AllOf;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::StartsWith;

std::vector<std::string> noticesOf(const Sides& sides) {
  std::vector<std::string> sentences;
  for (const Notice& notice : sides.compare().notices) {
    sentences.push_back(report::describeNotice(notice));
  }
  return sentences;
}

TEST(Notices, DearNewCodeIsOrangeAndPassesTheGate) {
  const Sides one("A x=100000,limit=0", "A x=100000,limit=0 table=40000,limit=0 edited");
  EXPECT_EQ(one.title(),
            "🟠 The new `table` adds 40,000 heartbeats · build +40% (new code +40%)");
  EXPECT_EQ(one.compare().notices.size(), 1);
  EXPECT_TRUE(one.passes(0.05));
  EXPECT_THAT(noticesOf({"A x=9000", "A x=9000 edited" + manyProofs(20, 600)}),
              ElementsAre("New code adds 12,000 heartbeats."));
  EXPECT_THAT(noticesOf({"A rest=900000", "A rest=900000 edited" + manyProofs(20, 600)}),
              IsEmpty());
}

TEST(Notices, NameWhatIsNewAboutALimit) {
  EXPECT_THAT(noticesOf({"A x=5 y=5", "A x=5,limit=400000 y=5,limit=400000 z=5,limit=0"}),
              ElementsAre("maxHeartbeats was raised from 200,000 to 400,000 for x and 1 other.",
                          "maxHeartbeats was lifted for z."));
  EXPECT_THAT(noticesOf({"A x=99900 y=150000", "A x=100100 y=150000 edited"}),
              ElementsAre("x now uses 50% of its maxHeartbeats."));
  EXPECT_THAT(noticesOf({"A x=5,limit=400000", "A x=5,limit=400000 y=5,limit=400000"}), IsEmpty());
}

TEST(Notices, AnEditedFileThatNothingBuildsIsNotCalledUnchanged) {
  Sides sides("A", "A");
  sides.base.unbuiltSources = {{"Extra.lean", "1"}, {"Same.lean", "1"}};
  sides.head.unbuiltSources = {{"Extra.lean", "2"}, {"Same.lean", "1"}};
  EXPECT_THAT(sides.title(),
              StartsWith("🟠 `Extra.lean` was edited, but no measured target builds it ·"));
}

TEST(Notices, ATestIsOnlyMentionedIfItComesWithAMeasuredEdit) {
  Sides sides("A", "A edited");
  sides.head.unbuiltSources = {{"DemoTest/A.lean", "1"}, {"Latest/Test.lean", "1"}};
  EXPECT_THAT(noticesOf(sides), ElementsAre(StartsWith("Latest/Test.lean")));
  EXPECT_THAT(sides.compare().caveats, ElementsAre(HasSubstr("edited tests: DemoTest/A.lean.")));
  sides.head.modules = sides.base.modules;
  EXPECT_EQ(noticesOf(sides).size(), 2);
}

TEST(Notices, StandInARedTitleToo) {
  EXPECT_THAT(Sides("A x=100", "A x=900,edited #eval=40000 edited").title(),
              AllOf(StartsWith("🔴 1 proof got slower: `x`"), HasSubstr("`#eval` adds 40,000")));
}

TEST(Gate, AppliesToEachDeclarationAndNeverPassesAPartialRun) {
  Sides sides("A x=50000 rest=9000000", "A x=53000 rest=9000000");
  EXPECT_EQ(whyGateFails(sides.compare(), {0.05}),
            "There is a regression of 6%, and the gate is at 5%.");
  EXPECT_TRUE(sides.passes(0.07));
  sides.base.failure = "It broke.";
  EXPECT_EQ(sides.verdict(), Verdict::incomplete);
  EXPECT_FALSE(sides.passes(0.07));
  EXPECT_NE(whyGateFails(sides.compare(), {.budget = 0.5}), "");
  EXPECT_EQ(whyGateFails(sides.compare(), {}), "");
}

TEST(Gate, ABudgetCountsNewCodeAndIsNetOfGains) {
  const auto why = [](const char* head) {
    return whyGateFails(Sides("A x=10000", head).compare(), {.budget = 0.05});
  };
  EXPECT_EQ(why("A x=10000 y=600 edited"), "The project's total grew by 6%, and the budget is 5%.");
  EXPECT_EQ(why("A x=10000 y=400 edited"), "");
  EXPECT_EQ(why("A x=9000 y=1400 edited"), "");
}

TEST(Gaps, RunsOfDifferentMethodsAreNotJudged) {
  Sides sides("A x=100", "A x=900");
  sides.base.method = 1;
  EXPECT_EQ(sides.title(), "🟡 No verdict: the two runs were measured by different methods");
  EXPECT_THAT(sides.regressions(), IsEmpty());
}

TEST(Gaps, OneLeanCannotStandForTwo) {
  Sides sides("A", "A");
  sides.base.toolchain = sides.head.toolchain = "Lean 4.33";
  sides.base.unmetToolchain = "leanprover/lean4:v4.32.0";
  EXPECT_EQ(sides.verdict(), Verdict::incomplete);
  sides.head.unmetToolchain = sides.base.unmetToolchain;
  EXPECT_EQ(sides.verdict(), Verdict::unchanged);
}

TEST(Gaps, AModuleWithoutHeartbeatsForbidsAVerdictIfTheChangeReachesIt) {
  const auto blind = [](const char* head) {
    Sides sides("A\nB <A\nC", head);
    sides.head.modules[1].heartbeats.reset();
    sides.head.modules[1].error = "Lean's profile could not be read: cut short";
    return sides.compare().gaps;
  };
  EXPECT_THAT(blind("A edited\nB <A\nC").at(0).detail,
              HasSubstr("B. Lean's profile could not be read"));
  EXPECT_TRUE(blind("A\nB <A\nC edited").empty());
}

TEST(Gaps, ABenchmarkThatCrashesFailsTheGateEvenBesideASmallRegression) {
  Sides sides("A x=5000", "A x=5000");
  sides.head.benchmarks = {{.name = "job", .error = "exited with code 1"}};
  EXPECT_THAT(sides.title(), StartsWith("🟡 No verdict: the benchmark job failed"));
  sides.head.modules = Sides::runOf("", "A x=5150").modules;
  EXPECT_EQ(sides.verdict(), Verdict::regressed);
  EXPECT_FALSE(sides.passes(0.5));
}

TEST(Caveats, NameABump) {
  Sides sides("A", "A");
  sides.head.toolchain = "Lean 5";
  sides.head.dependencies["mathlib"] = "abc";
  EXPECT_THAT(sides.compare().caveats,
              ElementsAre(HasSubstr("Lean 5"), HasSubstr("mathlib (added)")));
}

TEST(ModuleTotals, AreJudgedWhereLeanTellsNoMore) {
  Sides sides("A x=1000\nB rest=1000", "A rest=3000 edited\nB rest=1500 edited");
  sides.head.detail = Detail::modules;
  sides.base.modules[1].tokens = 100;
  sides.head.modules[1].tokens = 140;
  EXPECT_THAT(sides.regressions(), ElementsAre("A"));
  EXPECT_THAT(sides.compare().removed, IsEmpty());
  EXPECT_THAT(sides.compare().caveats, Contains(HasSubstr("only for whole modules")));
}

TEST(ClassicRuns, FlagOnlyWhatStandsOutFromTheMachine) {
  Sides sides("A 2s\nB 2s\nC 2s\nD 2s\nE 2s", "A 4s\nB 5s\nC 4s\nD 4s\nE 12s");
  sides.base.format = RunFormat::classic;
  sides.base.method = 1;
  EXPECT_THAT(sides.regressions(), ElementsAre("E"));
  EXPECT_THAT(sides.compare().caveats, ElementsAre(HasSubstr("only what both have")));
}

TEST(ClassicRuns, AllowForLakesMisprints) {
  Sides sides("A 1s\nB 1.1s", "A 2.5s\nB 2.5s");
  sides.base.format = sides.head.format = RunFormat::classic;
  EXPECT_THAT(sides.regressions(), ElementsAre("B"));
}

}  // namespace
}  // namespace benchwarmer::testing
