#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "analysis/fix/proofs/moves.hpp"
#include "analysis/fix/source_text.hpp"

namespace benchwarmer::fix {

struct StepRemedy {
  Edit edit;
  double savedHeartbeats = 0;
};

// The search for a cheaper tactic at one step. Each round tries single moves from the best so far.
// A longer tactic must make up for its length.
class StepSearch {
 public:
  // `own` are the step's own runs, none of which failed. The source must outlive this.
  StepSearch(const SourceText& source, StepRange range, std::vector<TacticTrial> own);

  StepRange range() const { return range_; }

  // What to try in this round, from 1, each with its cap.
  std::map<std::string, double> plan(int round);
  void learn(const std::map<std::string, std::vector<TacticTrial>>& trials,
             const std::set<std::string>& newDeclarations);

  // The best, and then others to fall back on if that does not build. `parent` is the step that
  // ends with this one, if there is one and it ran once.
  std::vector<StepRemedy> remedies(std::optional<StepRange> parent) const;

 private:
  struct Candidate {
    TacticCall call;
    std::vector<size_t> moves;
    double parentCost = 0;
    std::vector<double> costs;  // For each goal; infinite where it does not do what the step does.
  };

  double costOn(size_t goal, const TacticTrial& trial) const;
  double lengthPenalty(const Candidate& candidate) const;
  const Candidate& best(std::optional<size_t> goal = {}) const;
  bool hasHelped(size_t move) const;
  std::string explain(const Candidate& candidate) const;
  std::optional<StepRemedy> remedyByCases(StepRange parent) const;

  const SourceText* source_;
  StepRange range_;
  std::vector<TacticTrial> own_;
  std::vector<Move> moves_;
  Clues clues_;
  std::vector<Candidate> candidates_;  // The first is the step itself.
};

// Whether each run proves one goal and leaves none.
bool closesItsGoal(const std::vector<TacticTrial>& runs);

}  // namespace benchwarmer::fix
