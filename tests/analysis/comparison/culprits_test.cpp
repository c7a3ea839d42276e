#include <random>

#include "analysis/model/trace_json.hpp"
#include "tests/analysis/comparison/sides.hpp"

namespace benchwarmer::testing {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;

ConstantCount triedLemma(const char* name, double count, const char* module = "Low") {
  return {ConstantRole::simpLemma, name, module, count};
}

// A proof whose one `simp` stands on line 7.
Breakdown simpProof(const char* name, double cost, std::vector<ConstantCount> constants = {}) {
  return {name, {{"simp", cost}}, {{"simp", 7, 7, 2, "simp", "", cost}}, std::move(constants)};
}

// `x` and `y` in U get nine times dearer after an edit to Low.
Sides slowedUsers(const std::string& low, std::vector<ConstantCount> ofX,
                  std::vector<ConstantCount> ofY) {
  Sides sides("Low f=5,def old=5\nU <Low x=200 y=100", low + " edited\nU <Low x=1800 y=900");
  sides.evidence.traces = {
      {"U",
       Clock::heartbeats,
       {simpProof("x", 200), simpProof("y", 100)},
       {simpProof("x", 1800, std::move(ofX)), simpProof("y", 900, std::move(ofY))},
       TraceDepth::steps}};
  return sides;
}

constexpr const char* kTwoNewLemmas = "Low f=5,def old=5 good=5 bad=5";

std::string whyOf(const Sides& sides) {
  return report::describeFinding(sides.compare().regressions.at(0));
}

TEST(Culprits, TheOneChangedConstantThatLeanUsedIsTheTitle) {
  const std::vector counts{triedLemma("bad", 4105), triedLemma("old", 9000)};
  const Sides sides = slowedUsers(kTwoNewLemmas, counts, counts);
  EXPECT_THAT(sides.title(), HasSubstr("🔴 `bad` slows 2 proofs"));
  EXPECT_THAT(whyOf(sides), HasSubstr("The new simp lemma bad (Low.lean:4) is tried 8,210 times "
                                      "and never applies. simp at line 7: 100%."));
}

TEST(Culprits, TwoThatWereUsedAreNotGuessedBetweenUntilATrialDecides) {
  const std::vector counts{triedLemma("good", 5000), triedLemma("bad", 3)};
  Sides sides = slowedUsers(kTwoNewLemmas, counts, counts);
  const Finding open = sides.compare().regressions.at(0);
  EXPECT_EQ(open.culprit(), nullptr);
  EXPECT_EQ(open.inquiry.declaration, "x");
  EXPECT_EQ(open.inquiry.toTry.size(), 2);
  EXPECT_THAT(whyOf(sides), HasSubstr("is not known; it may be good or bad."));

  sides.evidence.traces[0].trials = {{"x", "good", 1500, 1490}, {"x", "bad", 1500, 300}};
  EXPECT_THAT(sides.title(), HasSubstr("`bad` slows 2 proofs"));
  EXPECT_THAT(whyOf(sides), HasSubstr("Switching it off saves 80%"));

  sides.evidence.traces[0].trials[1].heartbeatsWithout = 1495;
  EXPECT_EQ(sides.compare().regressions.at(0).culprit(), nullptr);
  EXPECT_THAT(whyOf(sides), AllOf(HasSubstr("is not known."), Not(HasSubstr("may be"))));
}

TEST(Culprits, ALemmaIsNotBlamedOnItsCountsBesideAnEditThatNoCountShows) {
  const std::vector counts{triedLemma("bad", 4105)};
  const Sides sides = slowedUsers("Low <Lean f=5,def old=5 good=5 bad=5", counts, counts);
  EXPECT_EQ(sides.compare().regressions.at(0).culprit(), nullptr);
  EXPECT_EQ(sides.compare().regressions.at(0).inquiry.toTry.at(0).name, "bad");
}

TEST(Culprits, AnOldLemmaWithANewProofIsNotToBlameForBeingTriedMore) {
  Sides sides =
      slowedUsers("Low f=5,def old=5,edited bad=5", {triedLemma("old", 9000), triedLemma("bad", 2)},
                  {triedLemma("bad", 2)});
  sides.evidence.traces[0].base[0].constants = {triedLemma("old", 1)};
  EXPECT_THAT(sides.title(), HasSubstr("`bad` slows 2 proofs"));
}

TEST(Culprits, EachOfTwoCulpritsGetsItsOwnRow) {
  Sides sides = slowedUsers(kTwoNewLemmas, {triedLemma("bad", 90)}, {triedLemma("good", 90)});
  sides.evidence.traces[0].trials = {{"x", "good", 1500, 1500}, {"x", "bad", 1500, 300}};
  const Comparison comparison = sides.compare();
  ASSERT_THAT(sides.regressions(), ElementsAre("x", "y"));
  EXPECT_EQ(comparison.regressions[0].culprit()->constant, "bad");
  EXPECT_EQ(comparison.regressions[1].culprit()->constant, "good");
}

TEST(Culprits, AnEditedProofJoinsTheRowOfACulpritThatATrialShows) {
  Sides sides("Low f=5,def\nU <Low x=200 y=100",
              "Low f=5,def bad=5 edited\nU <Low x=1800 y=900,edited edited");
  const std::vector counts{triedLemma("bad", 90)};
  sides.evidence = slowedUsers(kTwoNewLemmas, counts, counts).evidence;
  EXPECT_EQ(sides.compare().regressions.size(), 2);
  sides.evidence.traces[0].trials = {{"y", "bad", 800, 90}};
  EXPECT_EQ(sides.compare().regressions.size(), 1);
  EXPECT_THAT(sides.title(), HasSubstr("`bad` slows 2 proofs"));
}

TEST(Culprits, AfterABumpTheUpstreamConstantIsNamedWithItsModule) {
  const std::vector counts{triedLemma("Nat.foo", 90, "Mathlib.Data.Nat")};
  Sides sides = slowedUsers("Low f=5,def old=5", counts, counts);
  sides.head.dependencies = {{"mathlib", "abc"}};
  EXPECT_EQ(sides.compare().regressions.at(0).culprit(), nullptr);
  EXPECT_THAT(whyOf(sides), HasSubstr("Nat.foo (in Mathlib.Data.Nat) is tried 180 times"));
  sides.evidence.traces[0].trials = {{"x", "Nat.foo", 1500, 300}};
  EXPECT_THAT(sides.title(), HasSubstr("`Nat.foo` slows 2 proofs"));
}

TEST(Culprits, TheStepIsTheOneThatGrewAndNotTheDearest) {
  Sides sides("A x=1000", "A x=1300,edited edited");
  const auto proof = [](int line, double second) {
    return Breakdown{"x",
                     {{"grind", 900 + second}},
                     {{"grind", line, line, 2, "grind", "", 900},
                      {"grind", line + 1, line + 1, 2, "grind", "succ", second}}};
  };
  sides.evidence.traces = {{.module = "A",
                            .clock = Clock::heartbeats,
                            .base = {proof(3, 100)},
                            .head = {proof(5, 400)},
                            .depth = TraceDepth::steps,
                            .headCategorySeconds = {{"grind", 0.1}, {"grind ring", 0.9}}}};
  EXPECT_THAT(whyOf(sides), HasSubstr("grind at line 6 (case succ): 100% (mostly its ring)."));
  EXPECT_THAT(sides.compare().caveats, IsEmpty());
  sides.evidence.traces[0].depth = TraceDepth::activities;
  EXPECT_THAT(sides.compare().caveats, ElementsAre(HasSubstr("no lines or constants: A.")));
}

TEST(Culprits, NoTraceMovesAVerdictOrAGateAndEachSurvivesJson) {
  std::mt19937 random(17);
  const auto upTo = [&](unsigned most) { return static_cast<double>(random() % most); };
  for (int round = 0; round < 200; ++round) {
    Sides sides(fmt::format("Low f=5,def\nU <Low x={} y={} z=9", 1 + upTo(900), 1 + upTo(900)),
                fmt::format("Low f=5,def good=5 bad=5 edited\nU <Low x={} y={}{} z={} edited",
                            upTo(3000), upTo(3000), round % 2 == 0 ? ",edited" : "", upTo(100)));
    const auto judged = [&] {
      double size = 0;
      for (const Finding& finding : sides.compare().regressions) {
        size = std::max(size, finding.size());
      }
      return std::pair(sides.verdict(), size);
    };
    const auto untraced = judged();
    DeepTrace trace{.module = "U", .clock = Clock::heartbeats, .depth = TraceDepth::steps};
    for (const char* name : {"x", "y", "z"}) {
      trace.base.push_back(simpProof(name, upTo(100)));
      const char* lemma = upTo(2) == 0 ? "good" : "bad";
      trace.head.push_back(simpProof(name, upTo(900), {triedLemma(lemma, upTo(99))}));
      trace.trials.push_back({name, lemma, upTo(900), upTo(900)});
    }
    json::Writer out;
    writeTrace(out.beginObject(), trace);
    ASSERT_EQ(readTrace(json::Document(out.endObject().str()).root()), trace);
    sides.evidence.traces = {trace};
    ASSERT_EQ(judged(), untraced) << round;
  }
}

TEST(Culprits, DetailsPastTheirBoundAreDroppedAndTheRunIsKept) {
  const Sides sides = slowedUsers(kTwoNewLemmas, {triedLemma("bad", 90)}, {});
  Artifact artifact{sides.head};
  for (int i = 0; i < 40; ++i) {
    DeepTrace& trace = artifact.evidence.traces.emplace_back(sides.evidence.traces[0]);
    trace.module += std::to_string(i);
    trace.headSource.assign(i == 0 ? 600'000 : 400'000, 'x');
  }
  normalise(artifact);
  const std::vector<DeepTrace>& traces = artifact.evidence.traces;
  EXPECT_THAT(traces[0].headSource, IsEmpty());
  EXPECT_EQ(traces[1].headSource.size(), 400'000);
  EXPECT_EQ(traces.back().depth, TraceDepth::activities);
  EXPECT_EQ(traces.back().head[0].activities.at("simp"), 1800);
}

TEST(Culprits, ARunsReportRanksTheConstantsOfItsTracedModules) {
  const ConstantCount recursor{ConstantRole::unfolded, "Nat.rec", "Init.Prelude", 9999};
  Artifact artifact{Sides::runOf("head", "Low f=5,def old=5\nU <Low x=200 y=100")};
  artifact.evidence.traces = {{.module = "U",
                               .head = {simpProof("x", 1, {triedLemma("old", 600), recursor}),
                                        simpProof("y", 1, {triedLemma("old", 400)})},
                               .depth = TraceDepth::steps}};
  EXPECT_THAT(
      report::toMarkdown(
          report::describeRun(artifact, {.links = {.source = "https://h.example/"}})),
      AllOf(HasSubstr("| [`old`](https://h.example/Low.lean#L2) | simp lemma | tried 1,000 times"),
            Not(HasSubstr("Nat.rec"))));
}

TEST(FixHint, IsInRedAndOrangeReportsOnly) {
  const auto suggestsIt = [](const char* head) {
    const Sides sides("A x=1000", head);
    return report::toMarkdown(
               report::describeComparison(sides.compare(), {.fixCommand = "!bench fix"}))
               .find("`!bench fix`") != std::string::npos;
  };
  EXPECT_TRUE(suggestsIt("A x=2000 edited"));
  EXPECT_TRUE(suggestsIt("A x=1000 table=20000 edited"));
  EXPECT_FALSE(suggestsIt("A x=1000 y=10 edited"));
}

TEST(PartialSides, RunsOfOnlyTheModulesReachedSaySoAndMatchNoOthers) {
  Sides sides("A x=1000", "A x=1010 edited");
  sides.head.modulesLeftOut = 7;
  EXPECT_EQ(sides.verdict(), Verdict::incomplete);
  sides.base.modulesLeftOut = 7;
  EXPECT_THAT(sides.title(), HasSubstr("🟢 Nothing got slower · the modules reached +1.0%"));
  EXPECT_THAT(whyGateFails(sides.compare(), {.budget = 0.5}), HasSubstr("whole project"));
  sides.base.modules = sides.head.modules = {};
  EXPECT_EQ(sides.verdict(), Verdict::unchanged);
}

}  // namespace
}  // namespace benchwarmer::testing
