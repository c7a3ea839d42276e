#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "analysis/model/evidence.hpp"

// Lean's `trace.profiler.output` file, which is a Firefox profile.
namespace benchwarmer::lean {

struct ProfileNode {
  std::string traceClass;  // "Elab.command"
  std::string syntaxKind;  // Of a command or an elaboration step.
  std::string text;
  int depth = 0;
  size_t end = 0;  // The index after its last descendant.
  double self = 0;
  double total = 0;
};

// Trees in preorder, each a command or an asynchronous task. Time spent waiting for another task is
// left out, since that task has its own tree.
using Profile = std::vector<ProfileNode>;

Profile readProfile(std::string_view json, Clock clock);

// Lean's flags for a profile of every command and task, and of all below them that passes
// `threshold`. A pass with none is cheap, since printing the nested nodes is what costs.
std::vector<std::string> profilerFlags(const std::string& outputFile, Clock clock,
                                       std::optional<double> threshold);

// Further flags, for every tactic, term and instance search. They about double Lean's time, where a
// low threshold can multiply it: Lean scans the result of each reduction step that it records.
std::vector<std::string> tacticFlags();

}  // namespace benchwarmer::lean
