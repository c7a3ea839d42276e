#include <fmt/format.h>
#include <gmock/gmock.h>

#include <random>

#include "analysis/lean/command_text.hpp"
#include "analysis/lean/counts.hpp"
#include "analysis/lean/source.hpp"
#include "analysis/lean/steps.hpp"
#include "analysis/support/json.hpp"

namespace benchwarmer::lean {
namespace {

using ::testing::ElementsAre;

ProfileNode markedNode(int depth, std::string_view mark) {
  return {readLabel(fmt::format("Step: {}", mark)), depth};
}

TEST(Steps, AnExpansionIsItsMacrosWorkWhateverTheLineEnds) {
  for (const char* source : {"by\n  rw [h]\n  simp", "by\r\n  rw [h]\r\n  simp"}) {
    Profile nodes{markedNode(0, "rw at line 2 | 5 11 0 [anonymous]"),
                  markedNode(1, "rewrite at line 2 | 5 11 0 [anonymous]"),
                  markedNode(1, "try at line 2 | 10 11 0 [anonymous]"),
                  markedNode(0, "simp at line 3 | 14 18 0 zero"),
                  markedNode(0, "simp at line 3 | 14 18 0 succ")};
    placeSteps(nodes, source);
    const TracedStep rewrite{"rw", 2, 2, 2, "rw [h]"};
    EXPECT_EQ(nodes[1].place, rewrite);
    EXPECT_EQ(nodes[2].place, rewrite);
    EXPECT_EQ(nodes[4].place, (TracedStep{"simp", 3, 3, 2, "simp", "succ"}));
  }
}

TEST(Steps, NoMarkLeadsOutOfTheSource) {
  std::mt19937 random(5);
  const std::vector<const char*> fields{"0", "3", "7", "8", "-1", "1e99", "nan", "", "|"};
  const auto any = [&] { return fields[random() % fields.size()]; };
  int placed = 0;
  for (int round = 0; round < 2000; ++round) {
    Profile nodes{
        markedNode(0, fmt::format("x at line 1 | {} {} {} {}", any(), any(), any(), any()))};
    placeSteps(nodes, "ab\ncd\ne");
    const TracedStep step = nodes[0].place.value_or(TracedStep{});
    placed += static_cast<int>(step.firstLine > 0);
    ASSERT_LE(step.firstLine, step.lastLine);
    ASSERT_LE(step.lastLine, 3);
  }
  EXPECT_GT(placed, 50);
}

TEST(Counts, AreReadByTheirHeadingsWithoutHypotheses) {
  json::Writer message;
  message.beginObject().field("severity", "information").field("data", R"([grind] Diagnostics
  [thm] E-Matching instances
    [thm] A.step @ M ↦ 30
    [thm] h ↦ 2
  [split] Case splits
    [split] Or @ Init
      [split] source: E-matching A.step @ M
    [split] Or @ Init
  [app] Applications
    [app] Eq @ Init ↦ 3
  [simp] used theorems (max: 2, num: 1):
    [simp] _private.M.0.mine @ M ↦ 2
  [simp] tried theorems (max: 4, num: 2):
    [simp] _private.M.0.mine @ M ↦ 4, succeeded: 2
    [simp] vain @ M ↦ 9 ❌️)");
  std::vector<Breakdown> breakdowns(1);
  addCounts(breakdowns, {}, message.endObject().str());
  EXPECT_THAT(breakdowns[0].constants,
              ElementsAre(ConstantCount{ConstantRole::simpLemma, "mine", "M", 4, 2},
                          ConstantCount{ConstantRole::simpLemma, "vain", "M", 9},
                          ConstantCount{ConstantRole::grindLemma, "A.step", "M", 30},
                          ConstantCount{ConstantRole::caseSplit, "Or", "Init", 2}));
}

TEST(StoppingEarly, KeepsAllOfTheDeclarationAndNothingOfTheNext) {
  constexpr std::string_view kSource = R"(def A.first : Nat → Nat
| _ => 0
termination_by n => n

/-- theorem first -/
set_option x true in
theorem second : True := by
  open Nat in trivial
mutual
def even : Nat := 0
def odd : Nat := 1
end
instance : Inhabited Nat := ⟨0⟩
)";
  EXPECT_EQ(lastLineFor(kSource, "first"), 3);
  EXPECT_EQ(lastLineFor(kSource, "N.second"), 8);
  EXPECT_EQ(lastLineFor(kSource, "even"), 12);
  EXPECT_EQ(lastLineFor(kSource, "instInhabitedNat"), 0);
}

TEST(InstanceText, HoldsItsPriorityAndNotItsName) {
  const auto textOf = [](const char* start) {
    return describeCommand(fmt::format("instance {} : C := c", start), 1).text;
  };
  EXPECT_NE(textOf("(priority := low) a"), textOf("(priority := high) a"));
  EXPECT_EQ(textOf("(priority := low) a"), textOf("(priority := low) b"));
}

}  // namespace
}  // namespace benchwarmer::lean
