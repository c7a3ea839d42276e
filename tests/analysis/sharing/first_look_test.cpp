#include <gmock/gmock.h>

#include "analysis/sharing/first_look_report.hpp"
#include "tests/support/simulated_library.hpp"

namespace benchwarmer {
namespace {

using ::testing::HasSubstr;

TEST(AFirstLook, HoldsTheTrueTotalInItsIntervalAndKeepsToItsBudget) {
  constexpr int kTrials = 100;
  std::mt19937 random(1);
  const auto base = testing::simulatedLibrary(300, 10, random);
  for (size_t kind = 0; kind < testing::kSimulatedChanges.size(); ++kind) {
    int held = 0;
    for (int trial = 0; trial < kTrials; ++trial) {
      const auto look = testing::simulateFirstLook(base, random, [&](const Module&, bool uses) {
        return testing::simulatedRise(kind, uses, random);
      });
      held += look.holdsTheTruth() ? 1 : 0;
      EXPECT_LT(look.sampledSeconds, 0.07 * 300 * 10);
    }
    EXPECT_GE(held, 95) << testing::kSimulatedChanges[kind];
  }
}

TEST(AFirstLook, FavoursTheUsersOfTheChange) {
  std::mt19937 random(2);
  const auto base = testing::simulatedLibrary(1000, 5, random);
  std::vector<Downstream> downstream;
  for (const Module& module : base.modules) downstream.push_back({module.name, random() % 20 == 0});
  chooseSample(downstream, base, 250, 3);
  std::array<int, 2> sampled{};
  for (const Downstream& entry : downstream) sampled[entry.usesChange ? 1 : 0] += entry.sampled;
  EXPECT_GT(sampled[0], 10);
  EXPECT_GT(sampled[1], sampled[0] / 2);
}

TEST(AFirstLook, EstimatesNothingFromTooFewModulesAndIsNoVerdict) {
  std::mt19937 random(3);
  const auto base = testing::simulatedLibrary(10, 5, random);
  FirstLook look{base};
  for (const Module& module : base.modules) look.downstream.push_back({module.name});
  look.downstream[0].sampled = true;
  EXPECT_FALSE(estimateTotal(base, look).interval);
  const std::string text = report::toMarkdown(report::describeFirstLook(base, look, {}));
  EXPECT_THAT(text, HasSubstr("provisional: too few modules"));
  EXPECT_THAT(text, HasSubstr("not a verdict"));
}

}  // namespace
}  // namespace benchwarmer
