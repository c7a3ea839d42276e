#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "analysis/fix/proofs/tactic_call.hpp"
#include "analysis/fix/proofs/trials.hpp"

namespace benchwarmer::fix {

// What Lean says about a step, over all of its goals.
struct Clues {
  std::optional<TacticCall> suggestion;
  std::vector<std::string> neededLemmas;  // As `grind only` takes them.
  std::vector<std::string> idleLemmas;    // Tried and never used, the most tried first.
  std::vector<std::string> culprits;      // Those of them that the base does not have.
};

// Tactics that do what the step does, and say how. `grind?` is not among them: it costs five times
// as much as `grind`, whose diagnostics tell the same.
std::vector<std::string> probesFor(const TacticCall& step);

// `trials` are those of one probe.
void addClues(Clues& clues, const std::vector<TacticTrial>& trials,
              const std::set<std::string>& newDeclarations);

}  // namespace benchwarmer::fix
