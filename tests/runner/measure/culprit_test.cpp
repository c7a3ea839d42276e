#include <fmt/format.h>

#include "tests/runner/measure/lean_project.hpp"

namespace benchwarmer::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

constexpr const char* kScores = R"(def score (n : Nat) := 2 * n
@[simp] def never : Nat → Bool | 0 => false | n + 1 => never n
)";

TEST(NamingTheCulprit, TriesTwoNewLemmasApartAndFindsTheCaseOfAnEditedProof) {
  const auto users = [](const char* tactic) {
    return fmt::format(
        "import Demo.Low\r\n"
        "theorem user (a b : Nat) : score a + score b + 0 = score a + score b ∧ "
        "score 1 * score 2 + 0 = score 1 * score 2 := by simp\r\n"
        "theorem bystander : ∀ a : Fin 30, a.val < 30 := by decide\r\n"
        "theorem split (wide : Bool) : ∀ a b : Fin (cond wide 14 2), a.val + b = b + a := by\r\n"
        "  cases wide <;> {}\r\n"
        "theorem afterwards : True := trivial\r\n",
        tactic);
  };
  const LeanProject project({{"benchwarmer.toml", "confirm-seconds = 0\n"},
                             {"Demo/Low.lean", kScores},
                             {"Demo/Users.lean", users("(intro a b; apply Nat.add_comm)")}});
  project.skipToolchainCheck();
  project.write("Demo/Users.lean", users("decide"));
  project.write(
      "Demo/Low.lean",
      std::string(kScores) +
          R"(@[simp] theorem harmless (n : Nat) (h : n = 9) : score n = 18 := by subst h; rfl
@[simp] theorem harmful (n : Nat) (_ : never 90 = true) (h : n = 0) : score n = 0 := by subst h; rfl
)");
  const ProcessResult result =
      project.command({"run", "--base", "HEAD", "--output", project.outside("run.tar.gz")});
  EXPECT_THAT(result.out, AllOf(HasSubstr("The new simp lemma harmful (Demo/Low.lean:4) is tried"),
                                HasSubstr("Switching it off saves"), HasSubstr("simp at line 2"),
                                HasSubstr("decide at line 5 (case true)")))
      << result.err;
  const DeepTrace trace = readArtifact(project.outside("run.tar.gz")).evidence.traces.at(0);
  EXPECT_THAT(trace.headSource, AllOf(HasSubstr("<;> decide"), Not(HasSubstr("afterwards"))));
  EXPECT_FALSE(totalsByDeclaration(trace.head).contains("bystander"));
  EXPECT_THAT(trace.baseSource, HasSubstr("apply Nat.add_comm"));
}

TEST(NamingTheCulprit, TraceTakesAModuleShowsLinesAndConstantsAndStopsEarly) {
  const LeanProject project(LeanProject::Files{
      {"Demo/A.lean", std::string(kScores) + "theorem slow : never 90 = false := by\n  simp\n"
                                             "theorem broken : False := by simp\n"}});
  project.skipToolchainCheck();
  const ProcessResult result =
      project.command({"trace", "Demo.A", "--heartbeats", "--declaration", "slow"});
  EXPECT_EQ(result.exitCode, 0) << result.err;
  EXPECT_THAT(result.out, AllOf(HasSubstr("simp (line 4)"), HasSubstr("never (in Demo.A)"),
                                HasSubstr("applied 91 times")));

  // With nowhere to build the plugin, the tactic is still found.
  fs::remove_all(project.root() / ".lake/build/benchwarmer/plugins");
  project.write(".lake/build/benchwarmer/plugins", "");
  const ProcessResult plain =
      project.command({"trace", "Demo.A", "--heartbeats", "--declaration", "slow"});
  EXPECT_THAT(plain.out, AllOf(HasSubstr("    simp"), Not(HasSubstr("(line 4)"))));
  EXPECT_THAT(plain.err, HasSubstr("no lines or constants"));
}

TEST(NamingTheCulprit, ATraceCountsNoSecondTwice) {
  const LeanProject project(
      LeanProject::Files{{"Demo/A.lean", "theorem waits : True := by\n  sleep 2500\n  trivial\n"}});
  project.skipToolchainCheck();
  const json::Document trace(project.command({"trace", "Demo.A", "--json"}).out);
  EXPECT_LT(trace["activities"]["elaboration"].number(), trace["activities"]["sleep"].number());
}

// Lean itself is the judge: the proof fits a limit 3% above the figure, and not one 3% below it.
TEST(TheLimit, IsMeasuredWithoutTheProfilersOwnWork) {
  const auto source = [](double limit) {
    return fmt::format(
        "{}set_option maxHeartbeats {:.0f} in\n"
        "theorem near : never 200 = false ∧ never 190 = false ∧ 7 % 3 = 1 := by simp\n",
        "set_option maxRecDepth 9999\n" + std::string(kScores), limit);
  };
  const LeanProject project(LeanProject::Files{{"Demo/A.lean", source(200'000)}});
  project.skipToolchainCheck();
  const auto heartbeats = [&] {
    return project.measure().modules.at(0).declarations[2].largestTaskHeartbeats;
  };
  const double profiled = heartbeats();
  project.write("Demo/A.lean", source(profiled * 1.2));
  const double exact = heartbeats();
  EXPECT_LT(exact, profiled * 0.95);
  const auto fits = [&](double limit) {
    project.write("Fits.lean", source(limit));
    return runProcess({{"lean", "Fits.lean"}, project.root()}).exitCode == 0;
  };
  EXPECT_TRUE(fits(exact * 1.03));
  EXPECT_FALSE(fits(exact * 0.97));
}

}  // namespace
}  // namespace benchwarmer::testing
