#pragma once

#include <string>
#include <vector>

#include "analysis/comparison/comparison.hpp"

// Options that work alike in every command that takes them.
namespace benchwarmer {

// For a command that may build the project.
struct ProjectOptions {
  std::vector<std::string> targets;  // Empty for the project's own.
  std::string configFile;
};

// For a command that may compare.
struct VerdictOptions {
  Gate gate;
  std::string summaryFile;  // The markdown is appended to it.
};

}  // namespace benchwarmer
