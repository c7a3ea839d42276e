#pragma once

#include <vector>

#include "analysis/model/run.hpp"
#include "storage/local_history/history.hpp"

namespace benchwarmer {

// The run that these measurements of a `files` suite make up, each module with its median figures.
// A baseline's may come from several runs, and then it has no commit.
Run runOfModules(History& history, const std::vector<MeasuredConfiguration>& modules);

}  // namespace benchwarmer
