#include "analysis/graph/rebuild.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "tests/support/run_text.hpp"

namespace benchwarmer {
namespace {

// Longer than two batches of edits, with a private import every 700 modules.
TEST(RebuildsOfManyModules, AreExactAcrossBatches) {
  constexpr int kModules = 1300;
  constexpr int kStretch = 700;
  std::string text = "M0000\n";
  for (int i = 1; i < kModules; ++i) text += fmt::format("M{:04} <M{:04}\n", i, i - 1);
  benchwarmer::Run run = testing::runFromText(text);
  for (Module& module : run.modules) module.usesModuleSystem = true;
  run.modules[kStretch].imports[0].isPublic = false;

  const RebuildAnalysis analysis = analyseRebuilds(run);
  for (int i = 0; i < kModules; ++i) {
    const int rebuilt = (i < kStretch ? kStretch + 1 : kModules) - i;
    ASSERT_EQ(analysis.costs[i].rebuiltModules, rebuilt) << i;
    ASSERT_EQ(analysis.costs[i].rebuildSeconds, rebuilt) << i;
  }
  EXPECT_EQ(analysis.path.seconds, kStretch + 1);
}

TEST(RebuildsOfOtherSteps, CostTheirTimeButAreNoModules) {
  benchwarmer::Run run = testing::runFromText("A\nB <A\nB:c.o 5s <B\ntool:exe 2s <B:c.o");
  run.modules[1].usesModuleSystem = true;
  run.modules[1].imports[0].isPublic = false;
  run.modules[2].kind = StepKind::compileC;
  run.modules[3].kind = StepKind::link;

  const RebuildAnalysis analysis = analyseRebuilds(run);
  EXPECT_EQ(analysis.costs[0].rebuiltModules, 2);
  EXPECT_EQ(analysis.costs[0].rebuildSeconds, 9);
  EXPECT_EQ(analysis.costs[2].rebuiltModules, 0);
  EXPECT_EQ(analysis.path.steps.back().module, "tool:exe");
}

}  // namespace
}  // namespace benchwarmer
