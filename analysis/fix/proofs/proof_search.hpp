#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "analysis/fix/proofs/step_search.hpp"
#include "analysis/fix/proposal.hpp"

namespace benchwarmer::fix {

// The module's theorems that cost enough for an edit to be worth making.
std::vector<const Declaration*> dearProofsOf(const Module& module);

// The search in one file. Each round is one pass of Lean with the trial plugin: the first finds the
// dear steps, and the others try tactics there. All that it is given must outlive it.
class ProofSearch {
 public:
  ProofSearch(const Module& module, const SourceText& source,
              std::vector<const Declaration*> proofs, const std::set<std::string>& newDeclarations);

  // Nothing once there is no more to try.
  std::optional<TrialPlan> nextPlan();
  // The log may be of a pass that was cut short.
  void learn(const TrialLog& log);

  std::vector<Proposal> proposals() const;

 private:
  void findSteps();
  const Declaration* proofAt(StepRange step) const;
  std::optional<StepRange> parentOf(StepRange step) const;

  const Module& module_;
  const SourceText& source_;
  std::vector<const Declaration*> proofs_;
  const std::set<std::string>& newDeclarations_;
  int round_ = -1;
  TrialLog observed_;
  std::vector<StepRange> closingSteps_;  // Later passes need not run them.
  std::vector<StepSearch> searches_;
};

}  // namespace benchwarmer::fix
