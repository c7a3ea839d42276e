#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/model/run.hpp"

// What we read from a Lean source file itself.
namespace benchwarmer::lean {

struct Header {
  bool usesModuleSystem = false;
  std::vector<Import> imports;
};

Header readHeader(std::string_view source);

// The text up to the end of that line, counting from 1. All of it for line 0.
std::string_view upToLine(std::string_view source, int lastLine);

// The last line that Lean needs for every declaration that may have this name, with or without its
// namespace. 0 if that cannot be told without Lean.
int lastLineFor(std::string_view source, std::string_view name);

// Between `A.«b c»` and "A/b c".
std::string moduleNameOf(std::string_view relativePath);
std::string relativePathOf(std::string_view moduleName);

// The limit that a command sets for itself, with `set_option maxHeartbeats N in` or `unlock_limits
// in`.
std::optional<double> ownLimitOf(std::string_view command);

// The `maxHeartbeats` in force from each line on, through sections and namespaces. It has line 0.
// A `set_option … in` belongs to one command and is not here.
std::map<int, double> readLimits(std::string_view source, double initial);

// Makes each `maxHeartbeats` that a source, a setup file or a flag sets ten times as high.
std::string raiseLimits(std::string text);

// Lean leaves the proof and the kernel's work out of a profile when `#guard_msgs` wraps them.
bool guardsADeclaration(std::string_view source);

// The source with each `#guard_msgs` made to accept any message, and to keep its command's work on
// one thread, where the profile sees it. Every line stays where it was.
std::string disarmGuards(std::string_view source);

}  // namespace benchwarmer::lean
