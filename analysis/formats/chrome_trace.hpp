#pragma once

#include <string>

#include "analysis/model/run.hpp"

namespace benchwarmer {

// The build timeline in lakeprof's layout, with the longest path on thread 0.
std::string toChromeTrace(const Run& run);

}  // namespace benchwarmer
