#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "analysis/fix/proofs/clues.hpp"

namespace benchwarmer::fix {

// One small change to a tactic. Those that help are then tried together.
struct Move {
  int firstRound = 1;  // Clues are there from round 2.
  // Ends the sentence "`tactic` is cheaper here …". Empty for a move to another tactic.
  std::string phrase;
  // Nothing if it does not apply.
  std::function<std::optional<TacticCall>(TacticCall call, const Clues& clues)> apply;
};

// For a step that closes its goal, or else leaves others. No move brings in native evaluation.
std::vector<Move> movesFor(const TacticCall& step, bool closesGoal);

}  // namespace benchwarmer::fix
