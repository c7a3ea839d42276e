#include <rapidcheck/gtest.h>

#include "tests/analysis/comparison/sides.hpp"

namespace benchwarmer::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

TEST(Heartbeats, MustPassBothTheThresholdAndTheFloor) {
  EXPECT_THAT(Sides("A x=5000", "A x=5100").regressions(), ElementsAre("x"));
  EXPECT_THAT(Sides("A x=50000", "A x=50900").regressions(), IsEmpty());
  EXPECT_THAT(Sides("A x=10", "A x=109").regressions(), IsEmpty());
  EXPECT_THAT(Sides("A x=10", "A x=109").regressions({.floor = 50}), ElementsAre("x"));
  EXPECT_EQ(Sides("A x=5000", "A x=4000").verdict(), Verdict::improved);
}

TEST(Heartbeats, TheFloorFollowsTheProjectUnlessItIsSet) {
  const Sides large("A x=1000\nB rest=1300000", "A x=1285\nB rest=1300000");
  EXPECT_EQ(large.verdict(), Verdict::unchanged);
  EXPECT_EQ(large.compare().lesserRises.at(0).where.declaration, "x");
  EXPECT_THAT(large.regressions({.floor = 100}), ElementsAre("x"));
  EXPECT_EQ(large.compare().thresholds.floor, 1000);
  EXPECT_EQ(Sides("A rest=400000", "A rest=400000").compare().thresholds.floor, 400);
}

TEST(SameWork, NewCodeWithItsLintersAndRemainderIsOnlyCost) {
  const Sides sides("A x=100 @tidy=200 rest=50",
                    "A x=100 y=900 @tidy=500 rest=100 edited\nB z=500 @tidy=300 rest=200");
  EXPECT_EQ(sides.verdict(), Verdict::unchanged);
  EXPECT_EQ(sides.compare().added.size(), 2);
  EXPECT_EQ(sides.compare().newCodeHeartbeats, 2250);
  EXPECT_TRUE(sides.passes(0));
}

TEST(SameWork, ADeclarationThatMovesIsStillJudgedAndIsNoNewCode) {
  const Sides sides("A x=1000 y=1000 @tidy=900\nB",
                    "A edited\nB x=1000 @tidy=450 edited\nC y=2000");
  EXPECT_THAT(sides.regressions(), ElementsAre("y"));
  EXPECT_EQ(sides.compare().moved.size(), 2);
  EXPECT_THAT(sides.compare().added, IsEmpty());
  EXPECT_THAT(sides.compare().removed, IsEmpty());
  EXPECT_EQ(sides.compare().newCodeHeartbeats, 0);
}

TEST(SameWork, AStatementIsKnownUnderAnyNameAndInAnyModule) {
  const Sides sides("A old=50\nB", "A edited\nB new=2500,states=old edited");
  ASSERT_THAT(sides.regressions(), ElementsAre("new"));
  EXPECT_EQ(sides.compare().regressions[0].formerName, "old");
}

TEST(SameWork, ARenamingThatLeavesTheOldNameBehindIsNoGain) {
  for (const char* old : {"old=5,edited", "old=5,def,edited"}) {
    const Sides sides("A old=5000", fmt::format("A new=5000,copies=old {} edited", old));
    EXPECT_EQ(sides.verdict(), Verdict::unchanged) << old;
    EXPECT_LE(sides.compare().newCodeHeartbeats, 5) << old;
  }
}

TEST(SameWork, ADefinitionRenamedWithWhatItMentionsIsNoNewCode) {
  EXPECT_EQ(Sides("A old=3724.2,def", "A new=3724.4,def edited").compare().newCodeHeartbeats, 0);
  EXPECT_EQ(Sides("A old=3724.2,def", "A new=5000,def edited").compare().newCodeHeartbeats, 5000);
}

TEST(SameWork, PrivateNamesakesAreStrangers) {
  EXPECT_EQ(
      Sides("A step=5,private\nB", "A edited\nB step=900,private,states=other edited").verdict(),
      Verdict::unchanged);
}

TEST(SameWork, IncludesTheHelpersThatOnlyItUses) {
  const auto after = [](const char* head) { return Sides("A x=2000", head); };
  const Sides doubled = after("A one=2000,helps=two two=1990,helps=x x=10,edited edited");
  ASSERT_THAT(doubled.regressions(), ElementsAre("x"));
  EXPECT_EQ(doubled.compare().regressions[0].head, 4000);
  EXPECT_EQ(doubled.compare().newCodeHeartbeats, 0);
  EXPECT_EQ(after("A step=1990,helps=x x=10,edited edited").verdict(), Verdict::unchanged);
  EXPECT_EQ(after("A step=500,helps=x x=10,edited edited").verdict(), Verdict::improved);
  EXPECT_EQ(after("A step=900,helps=y y=5 x=2000 edited").verdict(), Verdict::unchanged);
}

TEST(SameWork, MayMoveIntoAHelperThatWasThereBefore) {
  EXPECT_THAT(Sides("A step=100,helps=x x=5000", "A step=4100,edited,helps=x x=100,edited edited")
                  .regressions(),
              IsEmpty());
}

TEST(SameWork, AMutualBlockMayBecomeOneDefinition) {
  EXPECT_EQ(Sides("A list=1080,copies=block,def tree=180,copies=block,def",
                  "A tree=1125,def,edited edited")
                .verdict(),
            Verdict::unchanged);
}

TEST(SameWork, HelpersThatServeEachOtherInACircleServeNobody) {
  EXPECT_EQ(Sides("A x=5", "A x=5,edited a=900,helps=b b=900,helps=a edited").verdict(),
            Verdict::unchanged);
}

TEST(SameWork, AnEditedDefinitionMayGrowWithItsText) {
  const auto after = [](const char* head) { return Sides("A f=1000,def", head); };
  EXPECT_EQ(after("A f=2500,def,tokens=20 edited").verdict(), Verdict::unchanged);
  EXPECT_EQ(after("A f=2500,def,tokens=20 edited").compare().newCodeHeartbeats, 1500);
  EXPECT_EQ(after("A f=2500,def,edited edited").verdict(), Verdict::regressed);
  EXPECT_EQ(after("A f=9000,def,tokens=20 edited").verdict(), Verdict::regressed);
  EXPECT_EQ(after("A f=500,def,tokens=5 edited").verdict(), Verdict::unchanged);
}

TEST(SameWork, AProofMayGrowWithItsTextOnlyIfItsStatementChanged) {
  EXPECT_EQ(Sides("A x=1000", "A x=2000,tokens=20 edited").verdict(), Verdict::regressed);
  EXPECT_EQ(Sides("A x=1000", "A x=2000,tokens=20,states=more edited").verdict(),
            Verdict::unchanged);
  EXPECT_EQ(Sides("A x=5000", "A x=5250,states=more edited").verdict(), Verdict::regressed);
}

TEST(SameWork, FillingInASorryIsNewCodeAndAddingOneIsNoGain) {
  EXPECT_EQ(Sides("A x=5,sorry", "A x=5000 edited").verdict(), Verdict::unchanged);
  const Sides given("A x=5000", "A x=5,sorry edited");
  EXPECT_EQ(given.verdict(), Verdict::unchanged);
  EXPECT_THAT(given.title(), HasSubstr("🟠 `x` now has a `sorry`"));
}

TEST(SameWork, AModuleIsFlaggedOnlyForWhatBelongsToNoDeclaration) {
  EXPECT_THAT(Sides("A x=1000 rest=100", "A x=2000 rest=100").regressions(), ElementsAre("x"));
  EXPECT_THAT(Sides("A x=1000 rest=100", "A x=1000 rest=900").regressions(), ElementsAre("A"));
}

TEST(SameWork, ACostThatReorderingShiftsIsNoChange) {
  EXPECT_EQ(Sides("A x=900 y=300", "A y=900 x=300 edited").verdict(), Verdict::unchanged);
  EXPECT_THAT(Sides("A x=900 y=300", "A y=1500 x=300 edited").regressions(), ElementsAre("y"));
}

TEST(SameWork, ManyEditedProofsCountTogetherAndNetOfTheGains) {
  const std::string before = "A big=9000" + manyProofs(30, 100);
  const std::string rises = manyProofs(30, 150, ",edited") + " edited";
  EXPECT_THAT(Sides(before, "A big=9000" + rises).title(), HasSubstr("🔴 30 proofs got slower"));
  EXPECT_EQ(Sides(before, "A big=1000,edited" + rises).verdict(), Verdict::improved);
}

TEST(Spread, ManySmallRisesAreOneFindingOnTheEditThatReachesThem) {
  Sides sides("Lemmas\nOther\nB <Lemmas" + manyProofs(10, 1000) + "\nC <B" + manyProofs(40, 1000),
              "Lemmas edited\nOther edited\nB <Lemmas" + manyProofs(10, 1010) + "\nC <B" +
                  manyProofs(39, 1010) + " p39=1900");
  sides.evidence.traces = {{"C",
                            Clock::heartbeats,
                            {{"p1", {{"simp", 5}, {"omega", 9}}}},
                            {{"p1", {{"simp", 15}, {"omega", 9}}}}}};
  ASSERT_THAT(sides.regressions(), ElementsAre("Lemmas"));
  const Finding spread = sides.compare().regressions[0];
  EXPECT_EQ(spread.parts.at(0).where.declaration, "p39");
  EXPECT_EQ(spread.causes.at(0).label(), "simp");
  EXPECT_THAT(sides.title(), HasSubstr("The edit to `Lemmas` slows 50 proofs"));
  EXPECT_FALSE(sides.passes(0.8));
}

TEST(Spread, ThreeHeartbeatsEachAreNothing) {
  EXPECT_EQ(Sides("A\nB <A" + manyProofs(56, 40), "A edited\nB <A" + manyProofs(56, 43)).verdict(),
            Verdict::unchanged);
}

TEST(Spread, StandsForItsModulesAtTheGate) {
  const Sides sides("A\nB <A" + manyProofs(20, 1000) + "\nC <A" + manyProofs(9, 90'000),
                    "A edited\nB <A" + manyProofs(20, 1100) + "\nC <A" + manyProofs(9, 90'900));
  EXPECT_THAT(sides.regressions(), ElementsAre("A"));
  EXPECT_FALSE(sides.passes(0.05));
}

TEST(Spread, EditsThatReachDifferentProofsAreDifferentCauses) {
  EXPECT_THAT(Sides("A\nB\nC <A x=100 y=100\nD <B u=100 v=100\nAll <C <D",
                    "A edited\nB edited\nC <A x=900 y=900\nD <B u=500 v=500\nAll <C <D")
                  .regressions(),
              ElementsAre("A", "B"));
}

TEST(Spread, NamesEveryEditThatCanBeToBlameAndGuessesNone) {
  const auto blamed = [](const std::string& head) {
    return Sides("A\nB\nM <A\nZ <M x=100", head + " x=900")
        .compare()
        .regressions.at(0)
        .afterEditsTo;
  };
  EXPECT_THAT(blamed("A edited\nB edited\nM <A\nZ <M"), ElementsAre("A"));
  EXPECT_THAT(blamed("A edited\nB\nM <A edited\nZ <M"), ElementsAre("A", "M"));
  EXPECT_THAT(blamed("A\nB\nM <A\nZ <M edited"), IsEmpty());
}

TEST(Spread, NamesTheDeclarationIfNothingElseUpstreamChanged) {
  const auto after = [](const std::string& low) {
    return Sides("Low f=5,def\nU <Low x=100 y=100", low + " edited\nU <Low x=900 y=900");
  };
  EXPECT_THAT(after("Low f=5,def rule=5").title(), HasSubstr("`rule` slows 2 proofs"));
  EXPECT_THAT(report::describeFinding(after("Low f=5,def rule=5").compare().regressions.at(0)),
              HasSubstr("After the change to rule (Low.lean:2)."));
  for (const char* low : {"Low f=5,def,edited rule=5", "Low <Lean f=5,def rule=5", "Low rule=5"}) {
    EXPECT_THAT(after(low).title(), HasSubstr("The edit to `Low` slows 2 proofs")) << low;
  }
}

TEST(Linters, AreOneFindingEachThoughTheFileAlsoGrew) {
  const std::string proofs = manyProofs(30, 5);
  const Sides sides("Lint tidy=9,def\nA <Lint @tidy=10" + proofs + "\nB <Lint @tidy=10 b=5",
                    "Lint tidy=9,def,edited edited\nA <Lint @tidy=4000 new=5 edited" + proofs +
                        "\nB <Lint @tidy=400 b=5");
  ASSERT_THAT(sides.regressions(), ElementsAre("tidy"));
  EXPECT_EQ(sides.compare().regressions[0].causes.at(0).range.path, "Lint.lean");
  EXPECT_THAT(sides.title(), HasSubstr("🔴 The linter `tidy` got slower"));
}

TEST(Linters, GetTheCreditForAGainThatIsThinInEachModule) {
  std::string before = "Lint x=1000\n";
  std::string after = "Lint x=1133,edited edited\n";
  for (int i = 0; i < 129; ++i) {
    before += fmt::format("M{} <Lint p=9000 @tidy=300\n", i);
    after += fmt::format("M{} <Lint p=9000 @tidy=255\n", i);
  }
  EXPECT_THAT(Sides(before, after).title(), HasSubstr("🟢 The linter `tidy` got faster"));
}

TEST(Linters, AreSlowerEvenIfRemovedCodeSavesMoreOfTheirWork) {
  EXPECT_THAT(
      Sides("A x=900 @tidy=3000\nB y=5 @tidy=100", "A edited\nB y=5 @tidy=900").regressions(),
      ElementsAre("tidy"));
}

TEST(Linters, MayBeRenamed) {
  EXPECT_EQ(Sides("A x=5 @old=900", "A x=5 @new=905").verdict(), Verdict::unchanged);
}

std::string arbitraryProject() {
  std::string text;
  for (const char* module : {"A", "B <A", "C <A"}) {
    text += fmt::format("{} edited @tidy={} rest={}", module, *rc::gen::element(10, 3000),
                        *rc::gen::element(10, 3000));
    for (const char* name : {"a", "b", "c"}) {
      if (*rc::gen::inRange(0, 4) == 0) continue;
      text +=
          fmt::format(" {}{}={}{}", name, module[0], *rc::gen::element(10, 1000, 4000),
                      *rc::gen::element<std::string>("", ",edited", ",def,tokens=30", ",private"));
    }
    text += "\n";
  }
  return text;
}

RC_GTEST_PROP(Comparisons, SwappingTheSidesSwapsRegressionsAndImprovements, ()) {
  const std::string one = arbitraryProject();
  const std::string other = replaceAll(arbitraryProject(), " edited", "");
  RC_LOG() << one << other << Sides(one, other).title() << Sides(other, one).title();
  const Sides same(one, one);
  RC_ASSERT(same.verdict() == Verdict::unchanged);
  RC_ASSERT(same.compare().notices.empty());
  RC_ASSERT(Sides(one, other).compare().regressions.empty() ==
            Sides(other, one).compare().improvements.empty());
}

RC_GTEST_PROP(Comparisons, AddingCodeIsNeverARegressionAndAllOfItIsCounted, ()) {
  const std::string project = arbitraryProject();
  const int cost = *rc::gen::inRange(1, 90'000);
  const Sides sides(replaceAll(project, "A edited", "A"),
                    replaceAll(project, "B <A", fmt::format("B <A new={}", cost)));
  RC_ASSERT(sides.verdict() == Verdict::unchanged);
  RC_ASSERT(sides.compare().newCodeHeartbeats == cost);
  RC_ASSERT(sides.compare().notices.empty() == (cost < 10'000));
}

}  // namespace
}  // namespace benchwarmer::testing
