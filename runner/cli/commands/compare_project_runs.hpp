#pragma once

#include <optional>
#include <string>

#include "analysis/model/evidence.hpp"
#include "runner/cli/context.hpp"
#include "runner/cli/shared_options.hpp"

namespace benchwarmer {

struct ProjectComparisonRequest {
  std::string base;  // Each an artifact file, a stored run or a git revision.
  std::string head;
  ProjectOptions project;
  VerdictOptions verdict;
};

// Prints the comparison and returns the exit code. A `base` stands in for the request's.
int compareProjectRuns(const ProjectComparisonRequest& request, const GlobalOptions& global,
                       std::optional<Artifact> base = std::nullopt);

}  // namespace benchwarmer
