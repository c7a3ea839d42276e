#pragma once

#include <map>
#include <string_view>
#include <vector>

#include "analysis/comparison/causes.hpp"
#include "analysis/comparison/machines.hpp"
#include "analysis/comparison/paired_runs.hpp"

// The ways in which a change comes to be believed. Each adds findings in both directions.
namespace benchwarmer {

struct Findings {
  std::vector<Finding> matter;
  std::vector<Finding> lesserRises;
  // By module: changes in time that heartbeats do not show.
  std::map<std::string_view, double> secondsOfImports;
  std::map<std::string_view, double> secondsBelieved;
};

// Declarations, and what belongs to none. `thresholds` has its floor.
void judgeHeartbeats(const PairedRuns& runs, const Traces& traces, const Thresholds& thresholds,
                     Findings& findings);
void judgeLinters(const PairedRuns& runs, const Thresholds& thresholds, Findings& findings);

// After `judgeHeartbeats`, since an import may be the cause of one of its findings.
void judgeImports(const PairedRuns& runs, const Machines& machines, Findings& findings);

// Returns the module whose imports changed the path most, even by too little to matter, and by how
// many seconds they all did.
PathStep judgePath(const PairedRuns& runs, Findings& findings);

// Time and memory. What heartbeats have shown already stays one finding.
void judgeReruns(const PairedRuns& runs, const Evidence& evidence, const Traces& traces,
                 Findings& findings);
void judgeBenchmarks(const Run& head, const Evidence& evidence, Findings& findings);

// For classic runs, which have one sample of seconds and nothing else.
void judgeSingleTimes(const PairedRuns& runs, Findings& findings);

}  // namespace benchwarmer
