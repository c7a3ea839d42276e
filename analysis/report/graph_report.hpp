#pragma once

#include <string>

#include "analysis/report/reports.hpp"

namespace benchwarmer::report {

Document describeGraph(const Run& run, const Options& options = {});
std::string graphToJson(const Run& run);  // `benchwarmer.graph/v1`

// Modules with their times, and the longest path in bold.
std::string toGraphviz(const Run& run);

}  // namespace benchwarmer::report
