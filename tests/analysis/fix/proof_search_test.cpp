#include "analysis/fix/proofs/proof_search.hpp"

#include <gmock/gmock.h>

#include <functional>

#include "analysis/fix/proofs/layout.hpp"

namespace benchwarmer::fix {
namespace {

TEST(TacticCall, ReadsBackEachPart) {
  const TacticCall call =
      readTacticCall("simp +arith (maxSteps := 9) only [a,\n    f (b, c), ← d] at h ⊢");
  EXPECT_EQ(call.options, (std::vector<std::string>{"+arith", "(maxSteps := 9)"}));
  EXPECT_EQ(call.lemmas, (std::vector<std::string>{"a", "f (b, c)", "← d"}));
  EXPECT_EQ(call.text(), "simp +arith (maxSteps := 9) only [a, f (b, c), ← d] at h ⊢");
}

TEST(TacticCall, TakesLeansFirstSuggestion) {
  EXPECT_EQ(readSuggestion("Try this:\n  [apply] simp only [a,\n    b] at h\n"),
            "simp only [a, b] at h");
  EXPECT_EQ(readSuggestion("Try these:\n  [apply] intro h\n  exact h\n  [apply] simp"),
            "(intro h; exact h)");
  EXPECT_EQ(readSuggestion("Try this: rfl"), "rfl");
  EXPECT_EQ(readSuggestion("Goals accomplished"), std::nullopt);
}

StepRange rangeOf(const std::string& text, const std::string& part) {
  return {text.find(part), text.find(part) + part.size()};
}

TEST(Layout, StaysWithinAHundredColumnsAndTwoLines) {
  const std::string statement = "theorem t : " + std::string(70, 'p');
  const auto placed = [](const std::string& text, const std::string& tactic) {
    const auto edit = placeTactic({"A.lean", text}, rangeOf(text, "simp"), tactic);
    return edit ? applyEdits(text, {*edit}) : "nothing";
  };
  EXPECT_EQ(placed(statement + " := by simp\n", "simp only [first, second]"),
            statement + " := by\n  simp only [first, second]\n");
  const std::string lemma(60, 'l');
  EXPECT_EQ(placed("  simp\n", "simp only [" + lemma + ", " + lemma + "]"),
            "  simp only [" + lemma + ",\n      " + lemma + "]\n");
  EXPECT_EQ(placed("  simp\n", "simp only [" + lemma + ", " + lemma + ", " + lemma + "]"),
            "nothing");
}

TacticTrial closing(double heartbeats) {
  return {.heartbeats = heartbeats, .closedGoals = 1};
}

// The proof after a search in which `respond` stands for Lean. The step runs on two goals.
std::string searched(
    const std::string& step,
    const std::function<TacticTrial(const std::string& tactic, int goal)>& respond) {
  const std::string whole = "cases n <;> " + step;
  const std::string text = "theorem t : p := by\n  " + whole + "\n";
  Module module;
  module.declarations.edit().push_back(
      {.name = "t", .line = 1, .heartbeats = 5000, .kind = DeclarationKind::proof, .endLine = 2});
  const SourceText source("A.lean", text);
  const std::set<std::string> added{"N.culprit"};
  ProofSearch search(module, source, dearProofsOf(module), added);
  int passes = 0;
  for (std::optional<TrialPlan> plan; (plan = search.nextPlan()); ++passes) {
    TrialLog log{{rangeOf(text, whole), {{"", {closing(2000)}}}},
                 {rangeOf(text, step), {{"", {closing(1000), closing(1000)}}}}};
    for (const PlannedStep& planned : plan->steps) {
      for (const auto& [tactic, cap] : planned.tactics) {
        log[planned.range][tactic] = {respond(tactic, 0), respond(tactic, 1)};
      }
    }
    search.learn(log);
  }
  EXPECT_LE(passes, 5);
  return search.proposals().empty() ? "" : textOf(search.proposals()[0].edit.replacement);
}

bool has(const std::string& text, std::string_view part) {
  return text.find(part) != std::string::npos;
}

TEST(ProofSearch, CombinesTheMovesThatHelpAndNoOthers) {
  EXPECT_EQ(
      searched("grind [f]",
               [](const std::string& tactic, int) {
                 if (!tactic.starts_with("grind") || has(tactic, "only")) return TacticTrial();
                 return closing(1000 - 200 * has(tactic, "-order") - 300 * has(tactic, "gen"));
               }),
      "  cases n <;> grind (gen := 3) -order [f]\n");
}

TEST(ProofSearch, TreatsCasesApartIfThatPays) {
  EXPECT_EQ(searched("grind",
                     [](const std::string& tactic, int goal) {
                       return tactic == "rfl" && goal == 0 ? closing(5) : TacticTrial();
                     }),
            "  cases n\n  · rfl\n  · grind\n");
}

TEST(ProofSearch, OffersNothingThatSavesLittleOrLeavesOtherGoals) {
  EXPECT_EQ(searched("grind", [](const std::string&, int) { return closing(950); }), "");
  TacticTrial leaving{.heartbeats = 1, .closedGoals = 1, .newGoals = {"other"}};
  EXPECT_EQ(searched("grind", [&](const std::string&, int) { return leaving; }), "");
}

TEST(ProofSearch, JoinsTheSuggestionsOfAllGoals) {
  EXPECT_EQ(
      searched("simp",
               [](const std::string& tactic, int goal) {
                 TacticTrial trial = closing(100);
                 trial.said = goal == 0 ? "Try this: simp only [a]" : "Try this: simp only [b]";
                 return tactic == "simp?" || tactic == "simp only [a, b]" ? trial : TacticTrial();
               }),
      "  cases n <;> simp only [a, b]\n");
}

TEST(ProofSearch, LeavesOutANewLemmaThatIsTriedInVain) {
  EXPECT_EQ(searched("simp",
                     [](const std::string& tactic, int) {
                       TacticTrial trial = closing(100);
                       trial.said = "  [simp] old ↦ 90 ❌️\n  [simp] @culprit ↦ 8 ❌️\n";
                       trial.mentions = {{"old", {}}, {"culprit", {}}};
                       return has(tactic, "diagnostics") || has(tactic, "-culprit") ? trial
                                                                                    : TacticTrial();
                     }),
            "  cases n <;> simp [-culprit]\n");
}

}  // namespace
}  // namespace benchwarmer::fix
