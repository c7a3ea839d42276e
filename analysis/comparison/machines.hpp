#pragma once

#include <optional>

#include "analysis/comparison/paired_runs.hpp"

namespace benchwarmer {

// The share by which time or memory must change, beside the metric's least change.
inline constexpr double kLeastUsageShare = 0.1;

// How the machine that measured the head compares with the base's. The peers tell: the modules that
// were built again, with the same imports and the same heartbeats.
struct Machines {
  explicit Machines(const PairedRuns& runs);

  // What the same work reads in the head, if it reads 1 in the base. Without peers, they are empty.
  Figures ratio;
  // The factor by which a peer can differ from that by chance.
  Figures scatter;
  // For wall time. Without peers, it comes from starting Lean, which is the same work on both
  // sides.
  double slowness = 1;
};

// How much the module's time grew against Lean's own start in the same process, which slows down
// with the machine. Empty if Lean did not say.
std::optional<double> growthAgainstStartup(const ModulePair& pair);

}  // namespace benchwarmer
