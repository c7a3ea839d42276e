#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <cmath>
#include <numeric>
#include <random>

#include "analysis/statistics/change_points.hpp"
#include "analysis/statistics/sample_judge.hpp"
#include "analysis/statistics/significance.hpp"
#include "analysis/statistics/summary.hpp"

// Expected values come from Python's `statistics` module, and from listing every permutation or
// every resample with `itertools`.
namespace benchwarmer {
namespace {

using Samples = std::vector<double>;
using ::testing::ElementsAre;
using ::testing::Field;
using ::testing::IsEmpty;

Samples countingFrom(double first, size_t count) {
  Samples samples(count);
  std::iota(samples.begin(), samples.end(), first);
  return samples;
}

// Skewed, as times are.
Samples noisyTimes(std::mt19937_64& random, size_t count, double level, double noise = 0.05) {
  std::lognormal_distribution<double> factor(0, noise);
  Samples samples(count);
  for (double& sample : samples) sample = level * factor(random);
  return samples;
}

template <typename Trial>
double shareOfTrials(int trials, Trial trial) {
  int hits = 0;
  for (int count = 0; count < trials; ++count) hits += trial() ? 1 : 0;
  return static_cast<double>(hits) / trials;
}

TEST(Summary, AgreesWithIndependentValues) {
  const Samples samples{12.1, 11.8, 12.6, 13.0, 11.9, 12.3, 19.4, 12.2};
  const Summary summary = summarise(samples);
  EXPECT_EQ(summary.count, 8);
  EXPECT_EQ(summary.minimum, 11.8);
  EXPECT_EQ(summary.maximum, 19.4);
  EXPECT_NEAR(summary.median, 12.25, 1e-12);
  EXPECT_NEAR(summary.mean, 13.1625, 1e-12);
  EXPECT_NEAR(summary.standardDeviation, 2.549474735817444, 1e-12);
  EXPECT_NEAR(summary.mad, 0.35, 1e-12);
  EXPECT_NEAR(summary.coefficientOfVariation, 0.19369228762145824, 1e-12);
  EXPECT_THAT(findOutliers(samples), ElementsAre(6));
}

TEST(Summary, OfOneSampleHasNoSpread) {
  const Summary summary = summarise(Samples{3});
  EXPECT_EQ(summary.standardDeviation, 0);
  EXPECT_EQ(summary.medianInterval, (Interval{3, 3}));
}

TEST(Bootstrap, AgreesWithEveryResampleListed) {
  EXPECT_EQ(bootstrapMedian(Samples{10, 11, 13, 16, 20}), (Interval{10, 20}));
  EXPECT_EQ(bootstrapMedian(Samples{10, 11, 13, 16, 20, 25}), (Interval{10.5, 22.5}));
}

TEST(Bootstrap, AgreesWithTenThousandPlainResamples) {
  const Interval interval = bootstrapMedian(countingFrom(1, 200));
  EXPECT_NEAR(interval.low, 86.5, 1);
  EXPECT_NEAR(interval.high, 114.5, 1);
  const Interval change = bootstrapChange(countingFrom(1, 200), countingFrom(51, 200));
  EXPECT_NEAR(change.low, 0.274, 0.02);
  EXPECT_NEAR(change.high, 0.778, 0.02);
}

TEST(Bootstrap, CoversTheTrueMedianNineteenTimesInTwenty) {
  std::mt19937_64 random(1);
  const double covered = shareOfTrials(400, [&] {
    const Interval interval = bootstrapMedian(noisyTimes(random, 30, 1));
    return interval.low <= 1 && 1 <= interval.high;
  });
  EXPECT_NEAR(covered, 0.95, 0.035);
}

TEST(RankTest, IsExactForFewSamples) {
  EXPECT_NEAR(
      rankTest(Samples{1.1, 2.3, 2.9, 4.2, 5.0, 3.3}, Samples{3.1, 4.8, 5.5, 6.0, 7.2, 4.4, 6.6}),
      38.0 / 1716, 1e-12);
  EXPECT_NEAR(rankTest(Samples{1, 2, 2, 3, 3}, Samples{2, 3, 4, 4, 5, 5}), 26.0 / 462, 1e-12);
  EXPECT_EQ(rankTest(Samples{2, 2, 2}, Samples{2, 2}), 1);
}

TEST(RankTest, ApproximatesForManySamplesWithTies) {
  Samples base = countingFrom(0, 40);
  Samples head = countingFrom(0, 45);
  for (double& sample : base) sample = std::fmod(sample * 7, 41);
  for (double& sample : head) sample = std::fmod(sample * 11, 37) + 9;
  EXPECT_NEAR(rankTest(base, head), 0.01106121799140447, 1e-12);
  EXPECT_EQ(rankTest(Samples(100, 2), Samples(100, 2)), 1);
}

TEST(RankTest, HoldsItsErrorRateOnSkewedAndTiedSamples) {
  constexpr int kTrials = 2000;
  constexpr double kSamplingError = 0.015;  // Three standard errors.
  std::mt19937_64 random(1);
  for (const std::pair<size_t, size_t>& sizes :
       {std::pair<size_t, size_t>{4, 4}, {5, 5}, {7, 7}, {3, 20}, {40, 40}}) {
    for (const double step : {1e-9, 0.05}) {
      const auto draw = [&](size_t count) {
        Samples samples = noisyTimes(random, count, 1);
        for (double& sample : samples) sample = std::round(sample / step);
        return samples;
      };
      const double alarms = shareOfTrials(kTrials, [&] {
        const Samples base = draw(sizes.first);
        return rankTest(base, draw(sizes.second)) <= kSignificanceLevel;
      });
      EXPECT_LE(alarms, kSignificanceLevel + kSamplingError) << sizes.first << " " << step;
      EXPECT_GT(alarms, 0) << sizes.first << " " << step;
    }
  }
}

TEST(RankTest, FindsARiseOfTwiceTheNoiseWithSevenSamples) {
  std::mt19937_64 random(1);
  const double found = shareOfTrials(500, [&] {
    const Samples base = noisyTimes(random, 7, 1);
    return rankTest(base, noisyTimes(random, 7, 1.11)) <= kSignificanceLevel;
  });
  EXPECT_GT(found, 0.85);
}

TEST(CompareSamples, KnowsWhenNoOutcomeCouldBeSignificant) {
  EXPECT_EQ(compareSamples(countingFrom(1, 3), countingFrom(11, 3)).shift, Shift::tooFew);
  const SampleComparison four = compareSamples(countingFrom(1, 4), countingFrom(11, 4));
  EXPECT_EQ(four.shift, Shift::rose);
  EXPECT_EQ(four.change, 4);
}

RC_GTEST_PROP(Statistics, IgnoreOrderAndSide, ()) {
  const auto draw = [] {
    const auto whole = *rc::gen::resize(12, rc::gen::nonEmpty(rc::gen::container<std::vector<int>>(
                                                rc::gen::resize(100, rc::gen::inRange(0, 10)))));
    return Samples(whole.begin(), whole.end());
  };
  const Samples base = draw();
  const Samples head = draw();
  const Samples reversed(base.rbegin(), base.rend());
  const Summary summary = summarise(base);
  RC_ASSERT(summary.medianInterval == bootstrapMedian(reversed));
  RC_ASSERT(summary.medianInterval.low <= summary.median);
  RC_ASSERT(summary.median <= summary.medianInterval.high);
  RC_ASSERT(std::abs(rankTest(base, head) - rankTest(head, reversed)) < 1e-12);
}

TEST(ChangePoints, FindsEachStepOfAnExactSeries) {
  EXPECT_THAT(findChangePoints(Samples{100, 100, 100, 110, 110, 110, 110, 90, 90}),
              ElementsAre(ChangePoint{3, 100, 110}, ChangePoint{7, 110, 90}));
  EXPECT_THAT(findChangePoints(Samples{0, 0, 0, 5, 5}), ElementsAre(ChangePoint{3, 0, 5}));
}

TEST(ChangePoints, IgnoresSpikesSmallStepsAndSteadyGrowth) {
  EXPECT_THAT(findChangePoints(Samples{100, 100, 180, 100, 100, 100, 170}), IsEmpty());
  EXPECT_THAT(findChangePoints(Samples{100, 100, 100, 101, 101, 101}), IsEmpty());
  EXPECT_THAT(findChangePoints(countingFrom(1000, 200)), IsEmpty());
  EXPECT_THAT(findChangePoints({}), IsEmpty());
}

TEST(ChangePoints, MarksTheNewestValueIfItStandsClear) {
  EXPECT_THAT(findChangePoints(Samples{100, 101, 99, 100, 101, 100, 150}),
              ElementsAre(ChangePoint{6, 100, 150}));
  EXPECT_THAT(findSteps(Samples{100, 101, 150, 101}),
              ElementsAre(ChangePoint{2, 101, 150}, ChangePoint{3, 150, 101}));
}

TEST(ChangePoints, FindsOneJumpInSteadyGrowth) {
  Samples series = countingFrom(1000, 200);
  for (size_t index = 120; index < series.size(); ++index) series[index] += 100;
  EXPECT_THAT(findChangePoints(series), ElementsAre(Field(&ChangePoint::index, 120)));
}

TEST(ChangePoints, RarelyMarksNoise) {
  std::mt19937_64 random(1);
  for (const size_t size : {6, 12, 30, 300}) {
    const auto marks = [&] { return !findChangePoints(noisyTimes(random, size, 1)).empty(); };
    EXPECT_LT(shareOfTrials(200, marks), 0.05) << size;
  }
}

TEST(ChangePoints, PlacesAStepOfFourTimesTheNoise) {
  std::mt19937_64 random(1);
  const double placed = shareOfTrials(200, [&] {
    Samples series = noisyTimes(random, 30, 1);
    for (size_t index = 18; index < series.size(); ++index) series[index] *= 1.22;
    const std::vector<ChangePoint> points = findChangePoints(series);
    return points.size() == 1 && points[0].index >= 17 && points[0].index <= 19;
  });
  EXPECT_GT(placed, 0.9);
}

}  // namespace
}  // namespace benchwarmer
