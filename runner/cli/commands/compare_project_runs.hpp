#pragma once

#include <optional>
#include <string>

#include "analysis/comparison/comparison.hpp"
#include "runner/cli/context.hpp"

namespace benchwarmer {

struct ProjectComparisonRequest {
  std::string base;  // Each an artifact file, a stored run or a git revision.
  std::string head;
  std::optional<double> gate;
  std::string configFile;
  bool markdown = false;
  std::string summaryFile;  // The markdown is appended to it.
};

// Prints the comparison and returns the exit code.
int compareProjectRuns(const ProjectComparisonRequest& request, const Thresholds& thresholds,
                       const Context& context);

}  // namespace benchwarmer
