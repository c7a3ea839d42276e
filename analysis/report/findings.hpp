#pragma once

#include <string>
#include <vector>

#include "analysis/report/reports.hpp"

namespace benchwarmer::report {

// The verdict in a few words: "🔴 1 proof got slower".
std::string headlineOf(const Comparison& comparison);

Table findingsTable(const Comparison& comparison, const std::vector<Finding>& findings,
                    const Options& options);

}  // namespace benchwarmer::report
