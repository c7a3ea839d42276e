#pragma once

#include <string>
#include <string_view>

// Two more plugins, for the few modules that get a second pass. They use Lean's internals, so a
// toolchain may not build or load them, and no verdict depends on them.
namespace benchwarmer::lean {

// Adds a `Step` node to the profile for each tactic and each dear term, with its place, its goal's
// name and its share of instance search. It also makes Lean's diagnostics cheap to print, and has
// them name each constant's module. If BENCHWARMER_SKIP is set, no linter runs, and the theorems on
// the lines that it lists are taken on trust.
inline constexpr std::string_view kStepsPluginName = "BenchwarmerSteps";
std::string stepsPluginSource();

// Counts the heartbeats of the commands on BENCHWARMER_LINES with no profiler, once after each
// command in BENCHWARMER_TRIALS; both have one item a line. Each count is a line of the file
// BENCHWARMER_WEIGHTS: the command's line, its allocations or "failed", and the trial. It needs
// `debug.proofAsSorry`, which spares it all other proofs.
inline constexpr std::string_view kScalesPluginName = "BenchwarmerScales";
std::string scalesPluginSource();

}  // namespace benchwarmer::lean
