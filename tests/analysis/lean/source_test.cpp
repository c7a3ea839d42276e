#include "analysis/lean/source.hpp"

#include <gmock/gmock.h>

#include "analysis/lean/messages.hpp"

namespace benchwarmer::lean {
namespace {

using ::testing::ElementsAre;
using ::testing::Pair;

TEST(LeanHeader, ReadsEachKindOfImportPastComments) {
  const Header header = readHeader(
      "/- import No /- nested -/ -/\r\nmodule\r\n-- import No\r\npublic meta import A.«b c»\r\n"
      "import all «D»\r\npublic def x := 1\r\n");
  EXPECT_TRUE(header.usesModuleSystem);
  EXPECT_THAT(header.imports, ElementsAre(Import{"A.«b c»", true, true, false, 4},
                                          Import{"D", false, false, true, 5}));
  EXPECT_THAT(readHeader("import A").imports, ElementsAre(Import{.module = "A", .line = 1}));
}

TEST(LeanLimits, FollowScopesAndIgnoreThoseForOneCommand) {
  EXPECT_THAT(readLimits("section\nset_option maxHeartbeats 400_000\n-- end\nend\n"
                         "set_option maxHeartbeats 5 in\ndef x := 1",
                         7),
              ElementsAre(Pair(0, 7), Pair(2, 400'000), Pair(4, 7)));
}

TEST(LeanLimits, AreLiftedByUnlockLimits) {
  EXPECT_THAT(readLimits("unlock_limits in\ndef x := 1\nsection\nunlock_limits\nend", 7),
              ElementsAre(Pair(0, 7), Pair(4, 0), Pair(5, 7)));
  EXPECT_EQ(ownLimitOf("open A in unlock_limits in def x := 1"), 0);
  EXPECT_EQ(ownLimitOf("theorem x : True := by set_option maxHeartbeats 5 in trivial"),
            std::nullopt);
}

TEST(LeanGuards, AreDisarmedWithoutMovingALine) {
  EXPECT_EQ(
      disarmGuards(
          "def a := `(#guard_msgs in #eval 1)\n/-- info:\n1 -/\n#guard_msgs (info) in\n#eval 1"),
      "def a := `(#guard_msgs in #eval 1)\n\n\n"
      "#guard_msgs (drop all) in set_option Elab.async false in\n#eval 1");
  EXPECT_TRUE(guardsADeclaration("#guard_msgs in\nopen A in\n@[simp] theorem a : True := trivial"));
  EXPECT_FALSE(guardsADeclaration("#guard_msgs in\n#eval 1\ntheorem a : True := trivial"));
}

TEST(LeanLimits, AreRaisedWhereverTheyAreSet) {
  EXPECT_EQ(
      raiseLimits(
          R"(set_option maxHeartbeats 4_000 in -DmaxHeartbeats=7 {"maxHeartbeats": 0} maxHeartbeats)"),
      R"(set_option maxHeartbeats 4_0000 in -DmaxHeartbeats=70 {"maxHeartbeats": 0} maxHeartbeats)");
}

TEST(LeanMessages, CategoriesAreTakenOutOfStandardError) {
  std::string output =
      "hello\ncumulative profiling times:\n\ttype checking 1.77e+03s\n\tsimp 20ms\n";
  EXPECT_THAT(takeCategorySeconds(output),
              ElementsAre(Pair("simp", 0.02), Pair("type checking", 1770)));
  EXPECT_EQ(output, "hello\n");
}

}  // namespace
}  // namespace benchwarmer::lean
