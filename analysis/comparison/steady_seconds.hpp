#pragma once

#include <vector>

#include "analysis/comparison/judges.hpp"

namespace benchwarmer {

// What each of the head's modules would take on the machine that measured the base: the base's
// time, plus what heartbeats, imports or confirmed reruns show to have changed.
std::vector<double> steadySecondsOf(const PairedRuns& runs, const Machines& machines,
                                    const Findings& findings);

// `byImports` is what `judgePath` returned.
void addSteadyTotals(const PairedRuns& runs, const std::vector<double>& seconds,
                     const PathStep& byImports, Comparison& comparison);

}  // namespace benchwarmer
