#pragma once

#include "analysis/comparison/comparison.hpp"
#include "runner/measure/measured_tree.hpp"

// From wide to narrow: a second look at only the modules that the first pass flagged.
namespace benchwarmer {

// Adds to the head the reruns that confirm or clear a change in time, the traces that give a
// regression's cause, and the declared benchmarks.
void gatherEvidence(MeasuredTree& base, MeasuredTree& head);

// Gives the slowest modules' declarations measured seconds, and keeps their profiles.
void traceSlowest(MeasuredTree& tree, size_t count);

}  // namespace benchwarmer
