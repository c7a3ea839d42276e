#pragma once

#include <vector>

#include "analysis/comparison/comparison.hpp"
#include "runner/measure/measured_tree.hpp"

namespace benchwarmer {

// Builds each suspect on both sides in turn until it is cleared or confirmed, for about `seconds`
// in all. A suspect that there was no time for, or that does not build again, is left unsettled.
std::vector<Rerun> rerunSuspects(MeasuredTree& base, MeasuredTree& head,
                                 const std::vector<Suspect>& suspects, double seconds);

}  // namespace benchwarmer
