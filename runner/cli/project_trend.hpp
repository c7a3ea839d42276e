#pragma once

#include <string>
#include <vector>

#include "runner/cli/context.hpp"
#include "storage/local_history/history.hpp"

// A trend of the project's runs reads as the server's history does.
namespace benchwarmer {

// Puts runs in the order of their commits, as after a backfill they were not measured in it. A run
// whose commit git does not know stays behind the one that was measured before it.
void sortByCommit(std::vector<TrendPoint>& points);

// Each run's total as a HistoryPoint has it: a time is in steady seconds. A run of which only the
// totals are left stays as measured.
std::vector<double> steadyValuesOf(const std::vector<TrendPoint>& points, const std::string& metric,
                                   const GlobalOptions& global);

}  // namespace benchwarmer
