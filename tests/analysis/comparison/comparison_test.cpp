#include "analysis/comparison/comparison.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <random>

#include "analysis/comparison/timing.hpp"
#include "tests/support/run_text.hpp"

namespace benchwarmer {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

struct Sides {
  Sides(std::string_view before, std::string_view after)
      : base(testing::runFromText(before)), head(testing::runFromText(after)) {
    evidence.base = base.commit;
  }

  Comparison compare(const Thresholds& thresholds = {}) const {
    return compareRuns(base, head, evidence, thresholds);
  }

  std::vector<std::string> regressions(const Thresholds& thresholds = {}) const {
    std::vector<std::string> names;
    for (const Finding& finding : compare(thresholds).regressions) {
      names.push_back(finding.where.declaration.empty() ? finding.where.module
                                                        : finding.where.declaration);
    }
    return names;
  }

  void rerun(const Usage& before, const Usage& after, size_t rounds = 5) {
    evidence.reruns.push_back({"A", std::vector(rounds, before), std::vector(rounds, after)});
  }

  Run base;
  Run head;
  Evidence evidence;
};

std::string manyProofs(int count, double heartbeats) {
  std::string text;
  for (int i = 0; i < count; ++i) text += fmt::format(" p{}={}", i, heartbeats);
  return text;
}

TEST(Heartbeats, MustPassBothTheThresholdAndTheFloor) {
  EXPECT_THAT(Sides("A x=5000", "A x=5100").regressions(), ElementsAre("x"));
  EXPECT_THAT(Sides("A x=50000", "A x=50900").regressions(), IsEmpty());
  EXPECT_THAT(Sides("A x=10", "A x=109").regressions(), IsEmpty());
  EXPECT_THAT(Sides("A x=10", "A x=109").regressions({.heartbeats = 50}), ElementsAre("x"));
  EXPECT_EQ(Sides("A x=5000", "A x=4000").compare().verdict, Verdict::improved);
}

TEST(Heartbeats, NewCodeAndWhatItAddsToTheRemainderIsOnlyCost) {
  const Sides sides("A x=100 rest=50", "A x=100 y=9000 rest=800 edited\nB z=500 rest=900");
  EXPECT_EQ(sides.compare().verdict, Verdict::unchanged);
  EXPECT_EQ(sides.compare().added.size(), 2);
  EXPECT_FALSE(failsGate(sides.compare(), 0));
}

TEST(Heartbeats, ADeclarationThatMovesIsStillJudged) {
  const Sides sides("A x=1000 y=1000\nB", "A edited\nB x=1000 edited\nC y=2000");
  EXPECT_THAT(sides.regressions(), ElementsAre("y"));
  EXPECT_EQ(sides.compare().moved.size(), 2);
  EXPECT_THAT(sides.compare().added, IsEmpty());
  EXPECT_THAT(sides.compare().removed, IsEmpty());
}

TEST(Heartbeats, AModuleIsFlaggedOnlyForWhatItsDeclarationsDoNotExplain) {
  EXPECT_THAT(Sides("A x=1000 rest=100", "A x=2000 rest=100").regressions(), ElementsAre("x"));
  EXPECT_THAT(Sides("A x=1000 rest=100", "A x=1000 rest=900").regressions(), ElementsAre("A"));
}

TEST(Heartbeats, ACostThatReorderingShiftsIsNoChange) {
  EXPECT_EQ(Sides("A x=900 y=300", "A y=900 x=300 edited").compare().verdict, Verdict::unchanged);
  EXPECT_THAT(Sides("A x=900 y=300", "A y=1500 x=300 edited").regressions(), ElementsAre("y"));
}

TEST(Spread, FiftySmallRisesAreOneFindingOnTheNearestEditedModule) {
  const Sides sides(
      "Root\nLemmas <Root\nOther\nUses <Lemmas" + manyProofs(50, 1000),
      "Root edited\nLemmas <Root edited\nOther edited\nUses <Lemmas" + manyProofs(50, 1010));
  ASSERT_THAT(sides.regressions(), ElementsAre("Lemmas"));
  EXPECT_EQ(sides.compare().regressions[0].affectedDeclarations, 50);
}

TEST(Spread, StandsForItsModulesAtTheGate) {
  const std::string rest = "\nC <A" + manyProofs(9, 100'000);
  const Sides sides("A\nB <A" + manyProofs(20, 100) + rest,
                    "A edited\nB <A" + manyProofs(20, 110) + "\nC <A" + manyProofs(9, 101'000));
  EXPECT_THAT(sides.regressions(), ElementsAre("A"));
  EXPECT_TRUE(failsGate(sides.compare(), 0.05));
}

TEST(Gate, AppliesToEachDeclarationAndNeverPassesAPartialRun) {
  Sides sides("A x=5000 big=9000000", "A x=5300 big=9000000");
  EXPECT_TRUE(failsGate(sides.compare(), 0.05));
  EXPECT_FALSE(failsGate(sides.compare(), 0.07));
  sides.base.failure = "It broke.";
  EXPECT_EQ(sides.compare().verdict, Verdict::incomplete);
  EXPECT_TRUE(failsGate(sides.compare(), 0.07));
}

TEST(Caveats, NameABump) {
  Sides sides("A", "A");
  sides.head.toolchain = "Lean 5";
  sides.head.dependencies["mathlib"] = "abc";
  EXPECT_THAT(sides.compare().caveats,
              ElementsAre(HasSubstr("Lean 5"), HasSubstr("mathlib (added)")));
}

TEST(Time, ASlowerMachineAloneChangesNothing) {
  const Sides sides("A 2s x=500\nB 3s <A y=900", "A 6s x=500 edited\nB 9s <A y=900");
  EXPECT_EQ(sides.compare().verdict, Verdict::unchanged);
  EXPECT_EQ(sides.compare().buildSecondsChange, 0);
  EXPECT_EQ(sides.compare().pathSecondsChange, 0);
}

TEST(Time, CountsWhenRerunsAgainstThisBaseConfirmIt) {
  Sides sides("A x=50 y=50", "A x=50 y=50 edited");
  sides.rerun({1, 1, 5e8}, {3, 1, 5e8});
  EXPECT_THAT(sides.regressions(), ElementsAre("A"));
  sides.evidence.traces = {
      {"A", Clock::seconds, {{"y", {{"simp", 0.1}}}}, {{"y", {{"simp", 0.1}, {"sleep", 2}}}}}};
  ASSERT_THAT(sides.regressions(), ElementsAre("y"));
  EXPECT_EQ(sides.compare().regressions[0].cause, "sleep");
  EXPECT_EQ(sides.compare().pathChangedAt, "A");
  sides.evidence.base = "another";
  EXPECT_THAT(sides.regressions(), IsEmpty());
}

TEST(Time, ThatNewCodeTakesIsOnlyCost) {
  Sides sides("A x=50", "A x=50 y=5 edited");
  sides.rerun({1, 1, 5e8}, {3, 3, 9e8});
  sides.evidence.traces = {{"A",
                            Clock::seconds,
                            {{"x", {{"simp", 0.1}}}},
                            {{"x", {{"simp", 0.1}}}, {"y", {{"kernel", 2}}}}}};
  EXPECT_THAT(sides.regressions(), IsEmpty());
}

TEST(Time, TooFewRerunsSettleNothingAndTheReportSaysSo) {
  Sides sides("A", "A edited");
  sides.rerun({1, 1, 5e8}, {3, 3, 5e8}, 2);
  EXPECT_THAT(sides.regressions(), IsEmpty());
  EXPECT_THAT(sides.compare().caveats, Contains(HasSubstr("Time ran out")));
}

TEST(Time, PeakMemoryIsJudgedToo) {
  Sides sides("A", "A edited");
  sides.rerun({1, 1, 5e8}, {1, 1, 7e8});
  ASSERT_THAT(sides.regressions(), ElementsAre("A"));
  EXPECT_EQ(sides.compare().regressions[0].metric, Metric::peakMemoryBytes);
}

TEST(Time, RerunsTheEditedAndTheSuspectButNotTheUnreached) {
  const Sides sides("A 1s\nB 2s <A\nC 2s <A\nD 2s", "A 1.1s edited\nB 2.1s <A\nC 4s <A\nD 9s");
  EXPECT_THAT(modulesToRerun(sides.compare()), ElementsAre("A", "C"));
}

// Each sample is slowed by up to as much again, on its own: far worse than a real runner.
TEST(Time, HeavyNoiseIsAlmostNeverConfirmedAndARealChangeUsuallyIs) {
  std::mt19937 random(1);
  const auto confirmedOf2000 = [&](double headSeconds, double noise) {
    std::uniform_real_distribution<double> slowdown(1, 1 + noise);
    int confirmed = 0;
    for (int trial = 0; trial < 2000; ++trial) {
      Rerun rerun;
      while (needsAnotherRound(rerun)) {
        rerun.base.push_back({5 * slowdown(random), 5, 5e8});
        rerun.head.push_back({headSeconds * slowdown(random), 5, 5e8});
      }
      confirmed += judgeRerun(rerun, Metric::wallSeconds) == SampleVerdict::changed ? 1 : 0;
    }
    return confirmed;
  };
  EXPECT_LE(confirmedOf2000(5, 1), 1);
  EXPECT_GE(confirmedOf2000(6.5, 0.1), 1990);
}

TEST(ClassicRuns, FlagOnlyWhatStandsOutFromTheMachine) {
  Sides sides("A 2s\nB 2s\nC 2s\nD 2s\nE 2s", "A 4s\nB 5s\nC 4s\nD 4s\nE 12s");
  sides.base.format = RunFormat::classic;
  EXPECT_THAT(sides.regressions(), ElementsAre("E"));
  EXPECT_THAT(sides.compare().caveats, ElementsAre(HasSubstr("only what both have")));
}

TEST(ClassicRuns, AllowForLakesMisprints) {
  Sides sides("A 1s\nB 1.1s", "A 2.5s\nB 2.5s");
  sides.base.format = sides.head.format = RunFormat::classic;
  EXPECT_THAT(sides.regressions(), ElementsAre("B"));
}

RC_GTEST_PROP(Comparisons, SwappingTheSidesSwapsRegressionsAndImprovements, ()) {
  const auto arbitraryText = [] {
    std::string text;
    for (const char* name : {"a", "b", "c", "rest"}) {
      text += fmt::format(" {}={}", name, *rc::gen::element(10, 1000, 4000));
    }
    return "A" + text;
  };
  const std::string one = arbitraryText();
  const std::string other = arbitraryText();
  RC_ASSERT(Sides(one, one).compare().verdict == Verdict::unchanged);
  RC_ASSERT(Sides(one, other).compare().regressions.size() ==
            Sides(other, one).compare().improvements.size());
}

TEST(Spread, TakesItsCauseFromTheModuleThatItHitsHardest) {
  Sides sides("A\nB <A" + manyProofs(10, 1000) + "\nC <A" + manyProofs(20, 1000),
              "A edited\nB <A" + manyProofs(10, 1010) + "\nC <A" + manyProofs(20, 1010));
  sides.evidence.traces = {{"C",
                            Clock::heartbeats,
                            {{"p1", {{"simp", 5}, {"omega", 9}}}},
                            {{"p1", {{"simp", 15}, {"omega", 9}}}}}};
  const Finding spread = sides.compare().regressions.at(0);
  EXPECT_EQ(spread.moduleToTrace(), "C");
  EXPECT_EQ(spread.cause, "simp");
}

TEST(Upstream, AProofThatWasNotEditedNamesTheOneEditThatReachesIt) {
  const auto blamed = [](const std::string& head) {
    return Sides("A\nB\nM <A\nZ <M <A x=100", head + " x=900")
        .compare()
        .regressions.at(0)
        .afterEditTo;
  };
  EXPECT_EQ(blamed("A edited\nB edited\nM <A\nZ <M <A"), "A");
  EXPECT_EQ(blamed("A edited\nB\nM <A edited\nZ <M <A"), "");
  EXPECT_EQ(blamed("A edited\nB\nM <A\nZ <M <A edited"), "");
}

}  // namespace
}  // namespace benchwarmer
