#pragma once

#include <vector>

#include "analysis/comparison/changes.hpp"

namespace benchwarmer {

// A finding in heartbeats, with the changes that it was made of.
struct GroupedChanges {
  Finding finding;
  std::vector<WorkChange> changes;
};

// One finding for each culprit. Work that a group's culprit did not touch leaves the group, and
// groups with the same culprit become one. The largest size among the findings stays as it was.
std::vector<Finding> regroupByCulprit(const PairedRuns& runs, const Traces& traces,
                                      std::vector<GroupedChanges> groups);

}  // namespace benchwarmer
