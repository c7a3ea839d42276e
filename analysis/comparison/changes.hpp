#pragma once

#include <span>
#include <vector>

#include "analysis/comparison/causes.hpp"
#include "analysis/comparison/new_code.hpp"
#include "analysis/comparison/paired_runs.hpp"

// From changes in single pieces of work to findings.
namespace benchwarmer {

struct WorkChange : CostChange {
  const ModulePair* pair = nullptr;
  const Work* work = nullptr;  // Null for what belongs to no declaration.
  bool matters = false;        // On its own.

  bool isUntouched() const { return work != nullptr ? pair->leavesAlone(*work) : !pair->edited; }
};

// One finding for changes that share a cause, of which there must be at least one.
Finding findingOf(const PairedRuns& runs, const Traces& traces, Metric metric,
                  std::vector<WorkChange> changes);

// Sorts changes in untouched work into groups that the same edits can have caused. Each group
// forms around the module that most of the remaining change in `direction` (1 or -1) is in.
std::vector<std::vector<WorkChange>> groupByEdits(const PairedRuns& runs,
                                                  std::span<const WorkChange> changes,
                                                  double direction);

// Keeps the parts that changed most, in order.
void keepHardestHit(std::vector<FindingPart>& parts);

}  // namespace benchwarmer
