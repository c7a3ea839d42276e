#pragma once

#include <vector>

#include "analysis/model/path_advice.hpp"
#include "analysis/report/document.hpp"

namespace benchwarmer::report {

// It has no blocks if there is no advice.
Section adviceSection(const std::vector<PathAdvice>& advice, size_t maxRows);

}  // namespace benchwarmer::report
