#include "analysis/statistics/rounds.hpp"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <vector>

namespace benchwarmer {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

// Each round is a little slower than the one before.
Rerun rerunOf(Usage base, Usage head, int rounds) {
  Rerun rerun;
  for (int round = 0; round < rounds; ++round) {
    for (Usage* usage : {&base, &head}) {
      (usage == &base ? rerun.base : rerun.head).push_back(*usage);
      usage->wallSeconds += 0.01;
      usage->cpuSeconds += 0.01;
    }
  }
  return rerun;
}

TEST(Rounds, ClearAModuleAtOnceAndConfirmAChangeInFive) {
  EXPECT_TRUE(wantsAnotherRound(Rerun()) && isUnsettled(Rerun()));
  EXPECT_FALSE(wantsAnotherRound(rerunOf({10, 10, 1e9}, {10.9, 10.9, 1e9}, 1)));
  const Rerun four = rerunOf({10, 10, 1e9}, {12, 12, 1e9}, 4);
  EXPECT_TRUE(wantsAnotherRound(four) && isUnsettled(four));
  EXPECT_THAT(confirmedChanges(four), IsEmpty());
  const Rerun five = rerunOf({10, 10, 1e9}, {12, 12, 2e9}, 5);
  EXPECT_FALSE(wantsAnotherRound(five) || isUnsettled(five));
  EXPECT_THAT(confirmedChanges(five),
              ElementsAre(ConfirmedChange{Metric::cpuSeconds, 10, 12},
                          ConfirmedChange{Metric::peakMemoryBytes, 1e9, 2e9}));
}

TEST(Rounds, AGainInCpuTimeNeverHidesALossInWallTime) {
  Rerun rerun = rerunOf({4, 8, 1e9}, {6, 5, 1e9}, 5);
  EXPECT_THAT(confirmedChanges(rerun), ElementsAre(ConfirmedChange{Metric::wallSeconds, 4, 6}));
  rerun.base.back().wallSeconds = 7;
  EXPECT_THAT(confirmedChanges(rerun), IsEmpty());
  EXPECT_TRUE(wantsAnotherRound(rerun) && isUnsettled(rerun));
}

TEST(Rounds, ABaseThatWasKeptWaitingDoesNotClearAModuleAtOnce) {
  const auto busy = [](int rounds) { return rerunOf({2.2, 0.5, 1e9}, {2.3, 0.5, 1e9}, rounds); };
  EXPECT_TRUE(wantsAnotherRound(busy(2)));
  EXPECT_FALSE(isUnsettled(busy(2)));
  EXPECT_FALSE(wantsAnotherRound(busy(3)));
}

TEST(Rounds, NoiseIsGivenUpOnAfterNine) {
  const std::vector<double> base{1, 3, 3, 3, 3, 3, 3, 3, 3};
  const std::vector<double> head{2, 3.1, 3.1, 3.1, 3.1, 3.1, 3.1, 3.1, 3.1};
  EXPECT_EQ(judgeBenchmark(base, head), Shift::unsettled);
  EXPECT_TRUE(wantsAnotherRound(std::span(base).first(8), std::span(head).first(8)));
  EXPECT_FALSE(wantsAnotherRound(base, head));
}

RC_GTEST_PROP(SampleJudge, SwappingTheSidesSwapsTheVerdict, (bool unattended)) {
  const auto draw = [] {
    const int from = *rc::gen::resize(100, rc::gen::inRange(0, 20));
    const auto whole = *rc::gen::container<std::vector<int>>(
        7, rc::gen::resize(100, rc::gen::inRange(from, from + 4)));
    return std::vector<double>(whole.begin(), whole.end());
  };
  const std::vector<double> base = draw();
  const std::vector<double> head = draw();
  const Standard standard{.leastAmount = unattended ? 2.0 : 0.0, .beyondNoise = unattended};
  RC_ASSERT((judgeShift(base, head, standard) == Shift::rose) ==
            (judgeShift(head, base, standard) == Shift::fell));
  RC_ASSERT(judgeShift(base, base, standard) != Shift::rose);
}

}  // namespace
}  // namespace benchwarmer
