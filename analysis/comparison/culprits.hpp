#pragma once

#include "analysis/comparison/causes.hpp"

namespace benchwarmer {

// The work behind a finding, in the module of its hardest hit.
struct Victim {
  const ModulePair& pair;
  std::vector<const Work*> works;  // A null one is what belongs to no declaration.
  const Work* hardest = nullptr;
  double riseShare = 0;  // The part of the hardest hit's cost that is new.
  bool isUntouched = false;
};

// Names the constant behind the finding's first cause and, where the traces allow no other answer,
// blames it. Otherwise it lists what may be to blame, and what is worth trying apart.
void findCulprit(const PairedRuns& runs, const EditIndex& edits, const TracedWork& traced,
                 const Victim& victim, Finding& finding);

}  // namespace benchwarmer
