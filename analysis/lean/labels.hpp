#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/model/evidence.hpp"

// All that we know of how Lean labels the nodes of a profile, and of the flags that make it record
// them. Labels differ between releases, so a new release of Lean should change this file alone.
namespace benchwarmer::lean {

enum class Role {
  other,
  command,
  task,       // Work that a command left to another thread.
  statement,  // Names its declaration, like the next three.
  proof,
  kernel,
  compiler,
  linting,  // All linters on one command.
  linter,   // Names itself.
  step,     // A tactic or a term.
  marked,   // The same, as our plugin records it, with its place.
  elaboration,
  definitionProcessing,
  instanceSearch,
  waiting,
};

struct Label {
  Role role = Role::other;
  std::string traceClass;
  std::string syntaxKind;          // Of a command or a step.
  std::string text;                // Empty if Lean could not print it.
  std::vector<std::string> names;  // Without their private prefixes.
};

Label readLabel(std::string_view label);

// The tactic that a step runs, as it is typed; empty if it is none, or only holds others.
std::string tacticOf(const Label& label);

// The flags for a profile of every command, task and linter, and of all below them
// that passes `threshold`. A pass with none is cheap, since printing nested nodes is what costs.
std::vector<std::string> profilerFlags(const std::string& outputFile, Clock clock,
                                       std::optional<double> threshold);

// Further flags, for Lean's counts of the constants that it tried and unfolded.
std::vector<std::string> countingFlags();

// Where our plugin does not work, these record every tactic, term and instance search, without
// places. They about double Lean's time, where a low threshold can multiply it: Lean scans the
// result of each reduction step that it records.
std::vector<std::string> tacticFlags();

}  // namespace benchwarmer::lean
