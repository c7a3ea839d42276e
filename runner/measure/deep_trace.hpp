#pragma once

#include <chrono>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "analysis/lean/attribution.hpp"
#include "runner/measure/lean_call.hpp"

namespace benchwarmer {

struct TraceRequest {
  Clock clock = Clock::heartbeats;
  int lastLine = 0;  // As in LeanOptions.
  // If set, no linter runs, and these theorems are not proved and get no breakdown.
  std::optional<std::vector<const Declaration*>> skipped;
  // Records Lean's inner steps from this cost on, in place of lines and constants.
  std::optional<double> threshold;
  std::optional<std::chrono::duration<double>> timeout;
};

struct TracedFile {
  TraceDepth depth = TraceDepth::activities;
  lean::AttributedProfile profile;
  std::vector<Breakdown> breakdowns;
  std::string source;  // As far as it was traced.
  std::string firefoxProfile;
  std::map<std::string, double> categorySeconds;
  Usage usage;
};

// Compiles the file once more, recording each tactic with its place and the constants that it used.
// With a Lean on which our plugin does not work, it records the tactics alone. Throws, quoting
// Lean, if the file does not compile.
TracedFile traceDeeply(const LeanCall& call, const TraceRequest& request);

}  // namespace benchwarmer
