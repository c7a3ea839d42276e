#include "analysis/sharing/plan.hpp"

#include <gtest/gtest.h>

#include "tests/support/simulated_library.hpp"

namespace benchwarmer {
namespace {

Run largeLibrary() {
  std::mt19937 random(5);
  return testing::simulatedLibrary(1000, 30, random);
}

TEST(PlanningJobs, SharesOnlyWhatWouldTakeLong) {
  const auto base = largeLibrary();
  const JobPlan root = planJobs(base, {.editedPaths = {"M00000.lean"}, .maxRunners = 8});
  EXPECT_EQ(root.runners, 8);
  EXPECT_TRUE(root.firstLook);
  EXPECT_LT(root.seconds, root.secondsOnOneRunner / 7);

  const JobPlan leaf =
      planJobs(base, {.editedPaths = {"M00999.lean", "README.md"}, .maxRunners = 8});
  EXPECT_EQ(leaf.runners, 1);
  EXPECT_FALSE(leaf.firstLook);

  const JobPlan weekly = planJobs(base, {.full = true, .maxRunners = 3});
  EXPECT_EQ(weekly.runners, 3);
  EXPECT_FALSE(weekly.firstLook);
}

TEST(PlanningJobs, LeavesABumpToOneRunner) {
  for (const char* path : {"lean-toolchain", "lean/lake-manifest.json"}) {
    const JobPlan plan = planJobs(largeLibrary(), {.editedPaths = {path}, .maxRunners = 8});
    EXPECT_EQ(plan.runners, 1);
    EXPECT_FALSE(plan.firstLook);
  }
}

TEST(Shares, AreBalancedByCost) {
  const auto base = largeLibrary();
  std::vector<bool> edited(base.modules.size());
  edited[0] = true;
  const Shares shares(base, edited, false, 8);
  std::vector<double> loads(8);
  for (size_t i = 1; i < base.modules.size(); ++i) {
    loads.at(shares.shardOf(base.modules[i].name) - 1) += *base.modules[i].cpuSeconds;
  }
  EXPECT_LT(std::ranges::max(loads), std::ranges::min(loads) * 1.01);
}

}  // namespace
}  // namespace benchwarmer
