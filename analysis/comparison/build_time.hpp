#pragma once

#include "analysis/comparison/comparison.hpp"

namespace benchwarmer {

// Fills in the changes to the build times. Each module is given the base's time plus what is known
// to have changed in it, so that neither noise nor another machine shows as a change.
void estimateBuildTimeChanges(Comparison& comparison, const ImportGraph& headGraph);

}  // namespace benchwarmer
