#include <rapidcheck/gtest.h>

#include "tests/analysis/comparison/sides.hpp"

namespace benchwarmer::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::StartsWith;

constexpr Usage kQuick{1, 1, 5e8};

RC_GTEST_PROP(SteadySeconds, NoMachineMovesThemOrRaisesASuspect, ()) {
  const double slowness = *rc::gen::inRange(3, 40) / 10.0;
  std::string before = "M0 4s load=0.5 x=500\n";
  std::string after =
      fmt::format("M0 {}s load={} x=500,edited edited\n", 4 * slowness, slowness / 2);
  for (int i = 1, count = *rc::gen::inRange(1, 9); i < count; ++i) {
    const double seconds = *rc::gen::inRange(1, 60);
    const double noisy = seconds * slowness * *rc::gen::inRange(97, 104) / 100;
    before += fmt::format("M{} <M{} {}s load=0.5 y=900\n", i, i - 1, seconds);
    after += fmt::format("M{} <M{} {}s load={} y=900\n", i, i - 1, noisy, slowness / 2);
  }
  const Sides sides(before, after);
  RC_ASSERT(sides.verdict() == Verdict::unchanged);
  RC_ASSERT(sides.compare().buildSecondsChange == 0);
  RC_ASSERT(sides.compare().pathSecondsChange == 0);
  RC_ASSERT(sides.suspects().empty());
}

TEST(SteadySeconds, FollowHeartbeatsAndNewModulesAtTheBasesPace) {
  const Sides sides("A 5s load=1 x=1000\nB 2s load=1 <A y=50",
                    "A 14s load=2 x=1500,edited edited\nB 4s load=2 <A y=50\nC 6s load=2 z=9");
  EXPECT_DOUBLE_EQ(sides.compare().buildSecondsChange, 2 + 3);
  EXPECT_DOUBLE_EQ(sides.compare().pathSecondsChange, 2);
  EXPECT_EQ(sides.compare().pathChangedAt, "A");
}

TEST(SteadySeconds, CountCompilingCWhenItsModuleGrew) {
  const auto changeWith = [](const char* module) {
    Sides sides("A 2s x=1000\nA:c.o 1s <A", fmt::format("{}\nA:c.o 5s <A", module));
    for (Module* step : {&sides.base.modules[1], &sides.head.modules[1]}) {
      step->kind = StepKind::compileC;
      step->heartbeats.reset();
    }
    EXPECT_EQ(sides.verdict(), Verdict::unchanged);
    return sides.compare().pathSecondsChange;
  };
  EXPECT_DOUBLE_EQ(changeWith("A 20s x=1000 y=9000 edited"), 18 + 4);
  EXPECT_DOUBLE_EQ(changeWith("A 3s x=1000 y=500 edited"), 1 + 0.5);
  EXPECT_DOUBLE_EQ(changeWith("A 2.1s x=1000 edited"), 0);
}

TEST(Imports, AHeavyOneIsOneFindingWhateverElseItMoves) {
  const Sides sides("Low 0.3s load=0.2 f=5,def\nU 0.3s load=0.2 <Low" + manyProofs(20, 100),
                    "Low 0.8s load=0.7 <Lean MB=1400 f=5,def edited\nU 0.9s load=0.7 MB=1400 <Low" +
                        manyProofs(20, 120));
  ASSERT_THAT(sides.regressions(), ElementsAre("Low"));
  EXPECT_THAT(sides.title(), StartsWith("🔴 `import Lean` slows 2 modules"));
  EXPECT_NEAR(sides.compare().buildSecondsChange, 1, 0.05);
  EXPECT_THAT(sides.suspects(), IsEmpty());
}

TEST(Imports, AreNotBlamedForWhatNewCodeNeeds) {
  EXPECT_EQ(Sides("A 1s load=0.2 x=5", "A 3s load=0.21 <Light MB=1400 x=5 y=9000 edited").verdict(),
            Verdict::unchanged);
  EXPECT_EQ(Sides("All 1s load=0.2", "All 2s load=1 MB=1400 <New edited\nNew <Lean x=5").verdict(),
            Verdict::unchanged);
}

TEST(Path, ChainingModulesIsARegressionThatNamesTheImports) {
  const Sides sides("A 2s\nB 2s\nC 2s", "A 9s\nB 9s <A edited\nC 9s <B edited");
  EXPECT_THAT(sides.title(), StartsWith("🔴 2 new imports make the longest build path 200% longer"));
  EXPECT_EQ(sides.compare().regressions.at(0).causes.at(1).label(), "import B");
  EXPECT_EQ(sides.compare().pathChangedAt, "B");
  EXPECT_THAT(Sides("A 2s\nB 2s <A", "A 2s\nB 2s edited").title(),
              StartsWith("🟢 Dropping `import A` makes the longest build path 50% shorter"));
}

TEST(Path, CountsFromATenthAndASecondAndOnlyAmongOldModules) {
  EXPECT_EQ(Sides("A 0.9s\nB 2s", "A 0.9s\nB 2s <A edited").verdict(), Verdict::unchanged);
  EXPECT_EQ(Sides("A 2s\nB 30s", "A 2s\nB 30s <A edited").verdict(), Verdict::unchanged);
  EXPECT_EQ(Sides("B 2s", "A 9s\nB 2s <A edited").verdict(), Verdict::unchanged);
  EXPECT_EQ(Sides("A 2s\nB 2s", "A 2s\nN 1s <A\nB 2s <N edited").verdict(), Verdict::regressed);
}

TEST(Suspects, StandOutFromTheirPeersAndAreReachedByTheEdit) {
  EXPECT_THAT(Sides("A 4s\nB 4s <A\nC 4s <A\nD 4s <A\nE 4s <A\nF 4s",
                    "A 2s edited\nB 2.1s <A\nC 3.9s <A\nD 2s <A\nE 1.9s <A\nF 9s")
                  .suspects(),
              ElementsAre("C"));
}

TEST(Suspects, MustStandOutFurtherIfNobodyEditedThem) {
  EXPECT_THAT(Sides("A 4s\nB 4s <A\nC 4s <A\nD 4s <A\nE 4s <A\nF 4s <A",
                    "A 4.7s edited\nB 4.7s <A\nC 4.01s <A\nD 3.99s <A\nE 4s <A\nF 3.98s <A")
                  .suspects(),
              ElementsAre("A"));
}

TEST(Suspects, AreFoundWithoutPeersThoughTheBaseWasBusy) {
  EXPECT_THAT(Sides("A 3s load=1 x=5", "A 2.5s load=0.3 x=5,edited edited").suspects(),
              ElementsAre("A"));
}

TEST(Suspects, IncludeAShortWaitInAModuleThatIsMostlyStartUp) {
  EXPECT_THAT(Sides("A 2.4s load=2.3 x=5", "A 2.7s load=1.9 x=5,edited edited").suspects(),
              ElementsAre("A"));
}

TEST(Suspects, LeaveOutALongModuleThatOnlyStartedSooner) {
  EXPECT_THAT(Sides("A 26s load=1 x=5\nB <A 2s\nC <A 2s\nD <A 2s",
                    "A 26.1s load=0.45 x=5,edited edited\nB <A 2.1s\nC <A 1.9s\nD <A 2.05s")
                  .suspects(),
              IsEmpty());
}

TEST(Suspects, IncludeAllThatOneEditSlowedAlike) {
  EXPECT_EQ(Sides("A\nB 1s load=0.5 <A\nC 1s load=0.5 <A\nD 1s load=0.5 <A",
                  "A edited\nB 3s load=0.5 <A\nC 3s load=0.5 <A\nD 3s load=0.5 <A")
                .suspects()
                .size(),
            3);
}

TEST(Suspects, AreNotWhatHeartbeatsOrNewCodeExplain) {
  EXPECT_THAT(Sides("A 1s x=50", "A 3s MB=900 x=9000,edited edited").suspects(), IsEmpty());
  EXPECT_THAT(Sides("A 1s x=50", "A 9s x=50 y=5 edited").suspects(), IsEmpty());
}

TEST(Suspects, StopAfterTheLastEditedProof) {
  const auto lastLine = [](const char* head) {
    return Sides("A 1s x=5 y=5 z=5", head).compare().suspects.at(0).headLastLine;
  };
  EXPECT_EQ(lastLine("A 3s x=5 y=5,edited z=5 edited"), 2);
  EXPECT_EQ(lastLine("A 3s x=5,def,edited y=5,edited z=5 edited"), 0);
}

TEST(Reruns, CountWhenTheyWereMadeAgainstThisBase) {
  Sides sides("A x=50 y=50", "A x=50 y=50,edited edited");
  sides.rerun("A", kQuick, {3, 1, 9e8});
  EXPECT_THAT(sides.regressions(), ElementsAre("A"));
  sides.evidence.traces = {
      {"A", Clock::seconds, {{"y", {{"simp", 0.1}}}}, {{"y", {{"simp", 0.1}, {"sleep", 2}}}}}};
  ASSERT_THAT(sides.regressions(), ElementsAre("y"));
  EXPECT_EQ(sides.compare().regressions[0].causes.at(0).label(), "sleep");
  EXPECT_EQ(sides.compare().pathChangedAt, "A");
  EXPECT_THAT(sides.title(), HasSubstr("build time +200%"));

  sides.evidence.base = "another";
  EXPECT_THAT(sides.regressions(), IsEmpty());
  EXPECT_THAT(sides.title(), StartsWith("🟡 No verdict: A may have got slower"));
}

TEST(Reruns, AreMissedOnlyWhereTimeGlaringlyDiffers) {
  const auto verdictWithout = [](const char* head) {
    Sides sides("A 4s x=5", head);
    sides.evidence = {};
    return sides.verdict();
  };
  EXPECT_EQ(verdictWithout("A 5s x=5,edited edited"), Verdict::unchanged);
  EXPECT_EQ(verdictWithout("A 40s x=5,edited edited"), Verdict::incomplete);
}

TEST(Reruns, TimeThatNewCodeTakesIsOnlyCostUnlessItIsAHelper) {
  const auto regressionsWith = [](const char* head) {
    Sides sides("A x=50", head);
    sides.rerun("A", kQuick, {3, 3, 9e8});
    sides.evidence.traces = {{"A",
                              Clock::seconds,
                              {{"x", {{"simp", 0.1}}}},
                              {{"x", {{"simp", 0.1}}}, {"y", {{"kernel", 2}}}}}};
    return sides.regressions();
  };
  EXPECT_THAT(regressionsWith("A y=5 x=50,edited edited"), IsEmpty());
  EXPECT_THAT(regressionsWith("A y=5,helps=x x=50,edited edited"), ElementsAre("x"));
}

TEST(Reruns, ThatShowARiseButWereCutShortAreNoPass) {
  Sides sides("A", "A edited");
  sides.rerun("A", kQuick, {3, 3, 5e8}, 2);
  EXPECT_THAT(sides.compare().gaps.at(0).detail, HasSubstr("Time ran out"));
  EXPECT_FALSE(sides.passes(0.05));
}

TEST(Reruns, ThatNoiseLeavesOpenAfterEveryRoundPassButSaySo) {
  Sides sides("A", "A edited");
  sides.rerun("A", {4, 1, 5e8}, {3, 1, 5e8}, 9);
  sides.evidence.reruns[0].base[0].wallSeconds = 2;
  EXPECT_TRUE(sides.passes(0.05));
  EXPECT_THAT(sides.compare().caveats, ElementsAre(HasSubstr("too noisy")));
}

TEST(Reruns, AGainInCpuTimeDoesNotHideALossInWallTime) {
  Sides sides("A", "A edited");
  sides.rerun("A", {2, 4, 5e8}, {3, 3, 5e8});
  EXPECT_EQ(sides.compare().regressions.at(0).metric, Metric::wallSeconds);
}

TEST(Reruns, JudgePeakMemoryToo) {
  Sides sides("A", "A edited");
  sides.rerun("A", kQuick, {1, 1, 7e8});
  EXPECT_THAT(sides.title(), StartsWith("🔴 1 module uses more memory: `A`"));
}

TEST(Reruns, AddNoRowToWhatHeartbeatsShowButRaiseItsSize) {
  Sides sides("A x=5000", "A x=5150,edited edited");
  sides.rerun("A", kQuick, {3, 3, 9e8});
  EXPECT_THAT(sides.regressions(), ElementsAre("x"));
  EXPECT_FALSE(sides.passes(1));
}

TEST(Reruns, OfModulesThatOneEditSlowedAreOneFinding) {
  Sides sides("A\nB <A\nC <A", "A edited\nB <A\nC <A");
  for (const char* module : {"B", "C"}) sides.rerun(module, kQuick, {3, 3, 5e8});
  EXPECT_THAT(sides.title(), StartsWith("🔴 The edit to `A` slows 2 modules ·"));
}

TEST(Benchmarks, AreJudgedInTurnAndNeverPassedOnTooFewSamples) {
  Sides sides("A", "A");
  sides.head.benchmarks = {{"job", {2, 2, 2, 2, 2}}};
  EXPECT_THAT(sides.compare().caveats, ElementsAre(HasSubstr("did not run on the base")));
  sides.evidence.baseBenchmarkSeconds["job"] = {1, 1, 1, 1, 1};
  EXPECT_THAT(sides.regressions(), ElementsAre("job"));
  sides.evidence.base = "another";
  EXPECT_EQ(sides.verdict(), Verdict::incomplete);
  sides.evidence = {.base = "base", .baseBenchmarkSeconds = {{"job", {1, 1}}}};
  sides.head.benchmarks[0].seconds = {2, 2};
  EXPECT_EQ(sides.verdict(), Verdict::incomplete);
}

}  // namespace
}  // namespace benchwarmer::testing
