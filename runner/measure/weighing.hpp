#pragma once

#include <chrono>
#include <vector>

#include "runner/measure/lean_call.hpp"

// Counts the heartbeats of single declarations with no profiler. Lean skips all other proofs, and
// stops after the last of them.
namespace benchwarmer {

// The profiler's own work counts towards `maxHeartbeats`, so this replaces `largestTaskHeartbeats`
// of each declaration that seems near its limit. It starts Lean only if there is one. Where our
// plugin does not work, the figures stay as they are.
void measureLimitsExactly(const LeanCall& call, Module& module);

// Elaborates the declaration as it is, and then without each of the lemmas and instances in turn.
// One that it cannot do without has no trial. Throws if our plugin cannot be built.
std::vector<Trial> tryApart(const LeanCall& call, const Declaration& declaration,
                            const std::vector<ConstantCount>& constants,
                            std::chrono::duration<double> timeout);

}  // namespace benchwarmer
