#include "analysis/fix/proofs/moves.hpp"

#include <algorithm>
#include <utility>

namespace benchwarmer::fix {
namespace {

using MovedCall = std::optional<TacticCall>;

// Those of a call's lemmas that `simp` can take too: not `cases Nat`, and `foo` for `= foo`.
std::vector<std::string> lemmasForSimp(const TacticCall& call) {
  std::vector<std::string> lemmas;
  for (const std::string& lemma : call.lemmas) {
    if (call.name != "grind" || lemma.find_first_of(" #-") == std::string::npos) {
      lemmas.push_back(lemma);
    } else if (lemma.starts_with("= ")) {
      lemmas.push_back(lemma.substr(2));
    }
  }
  return lemmas;
}

void addOtherTactics(std::vector<Move>& moves, const TacticCall& step) {
  std::vector<TacticCall> others{{"rfl"}, {"omega"}};
  const bool simplifies = step.name.starts_with("simp");
  if (step.name != "simp") others.push_back({.name = "simp", .lemmas = lemmasForSimp(step)});
  if (!simplifies) others.push_back({.name = "simp_all", .lemmas = lemmasForSimp(step)});
  if (!simplifies) others.push_back({"lia"});
  if (!simplifies && step.name != "grind") others.push_back({"grind"});
  if (step.name == "simp_all") {
    others.push_back({.name = "simp", .lemmas = step.lemmas});
    others.back().lemmas.emplace_back("*");
  }
  if (step.name == "nlinarith") others.push_back({.name = "linarith", .lemmas = step.lemmas});
  for (const TacticCall& other : others) {
    moves.push_back({1, "", [other](const TacticCall&, const Clues&) { return other; }});
  }
}

// An option takes the place of one that sets the same thing.
Move withOptions(int round, std::string phrase, const std::string& name,
                 const std::vector<std::string>& options) {
  return {round, std::move(phrase), [=](TacticCall call, const Clues&) -> MovedCall {
            if (call.name != name) return std::nullopt;
            for (const std::string& option : options) {
              const std::string setting = option.substr(0, option.find(":="));
              std::erase_if(call.options, [&](auto& old) { return old.starts_with(setting); });
              call.options.push_back(option);
            }
            return call;
          }};
}

Move withoutLemmas(std::string phrase, const std::string& name,
                   std::vector<std::string> Clues::*lemmas, size_t count) {
  return {2, std::move(phrase), [=](TacticCall call, const Clues& clues) -> MovedCall {
            if (call.name != name || call.only) return std::nullopt;
            for (size_t i = 0; i < std::min(count, (clues.*lemmas).size()); ++i) {
              const std::string& lemma = (clues.*lemmas)[i];
              if (std::erase(call.lemmas, lemma) == 0) addOnce(call.lemmas, "-" + lemma);
            }
            return call;
          }};
}

MovedCall withOnlyNeededLemmas(TacticCall call, const Clues& clues) {
  if (call.name != "grind" || call.only) return std::nullopt;
  std::erase_if(call.lemmas, [&](const std::string& lemma) {
    return lemma.starts_with('-') || std::ranges::count(clues.idleLemmas, lemma) > 0;
  });
  for (const std::string& lemma : clues.neededLemmas) {
    const std::string name = lemma.substr(lemma.rfind(' ') + 1);
    const auto isIt = [&](const std::string& old) { return (" " + old).ends_with(" " + name); };
    if (std::ranges::none_of(call.lemmas, isIt)) call.lemmas.push_back(lemma);
  }
  call.only = true;
  return call;
}

MovedCall afterSimp(TacticCall call, const Clues&) {
  if (call.name != "grind") return std::nullopt;
  call.before = "simp <;>";
  return call;
}

// Each of its solvers takes in every term that it meets, whether or not the proof then needs it.
void addGrindMoves(std::vector<Move>& moves) {
  const std::string solvers = "with fewer solvers";
  const std::string shallower = "with a shallower search";
  moves.push_back(withOptions(1, solvers, "grind", {"-order"}));
  moves.push_back(withOptions(2, solvers, "grind", {"-ring"}));
  moves.push_back(withOptions(2, solvers, "grind", {"-ring", "-linarith", "-order"}));
  moves.push_back(withOptions(1, shallower, "grind", {"(gen := 3)"}));
  moves.push_back(withOptions(3, shallower, "grind", {"(gen := 2)"}));
  moves.push_back(withOptions(3, shallower, "grind", {"(ematch := 2)"}));
  moves.push_back({2, "with only the lemmas that it needs", withOnlyNeededLemmas});
  moves.push_back({2, "after `simp`", afterSimp});
}

}  // namespace

std::vector<Move> movesFor(const TacticCall& step, bool closesGoal) {
  std::vector<Move> moves;
  if (closesGoal) addOtherTactics(moves, step);
  if (step.name == "grind" && step.rest.empty()) addGrindMoves(moves);
  if (step.name == "decide") {
    moves.push_back(withOptions(1, "if the kernel alone computes it", "decide", {"+kernel"}));
  }
  moves.push_back({2, "in the form that Lean suggests",
                   [](const TacticCall&, const Clues& clues) { return clues.suggestion; }});
  const std::string idle = "without lemmas that it tries in vain";
  moves.push_back(withoutLemmas("without the new lemmas that it tries in vain", step.name,
                                &Clues::culprits, 3));
  moves.push_back(withoutLemmas(idle, step.name, &Clues::idleLemmas, 1));
  moves.push_back(withoutLemmas(idle, step.name, &Clues::idleLemmas, 3));
  return moves;
}

}  // namespace benchwarmer::fix
