#pragma once

#include <map>
#include <string>

#include "analysis/lean/attribution.hpp"
#include "runner/measure/lean_call.hpp"

namespace benchwarmer {

struct TracedFile {
  lean::AttributedProfile profile;
  std::string firefoxProfile;
  std::map<std::string, double> categorySeconds;
  Usage usage;
};

// Compiles the file once more, recording each tactic, and any inner step that passes `threshold`.
// If that outlasts the call's timeout, it records only commands, proofs and the kernel's checks.
// Throws, quoting Lean, if it does not compile.
TracedFile traceDeeply(const LeanCall& call, Clock clock, std::optional<double> threshold = {});

}  // namespace benchwarmer
