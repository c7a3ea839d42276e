#pragma once

#include "runner/cli/commands/compare_project_runs.hpp"
#include "runner/experiments/judgement.hpp"
#include "storage/local_history/history.hpp"

namespace benchwarmer {

struct CompareOptions {
  ProjectComparisonRequest request;
  bool baseline = false;
  std::vector<std::string> matches;
  Criteria criteria;

  // These options make no sense for the modules and declarations of a project run.
  bool wantsMeasurements() const { return !matches.empty() || !criteria.metric.empty(); }
};

// Both print the comparison and return the exit code.

// The first argument is a suite; the second, if any, is the measurement to set the others against.
int rankSuite(History& history, const CompareOptions& options, const GlobalOptions& global);
int compareMeasurements(History& history, std::string title,
                        std::vector<MeasuredConfiguration> base,
                        std::vector<MeasuredConfiguration> head, const CompareOptions& options,
                        const GlobalOptions& global);

}  // namespace benchwarmer
