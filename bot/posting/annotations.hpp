#pragma once

#include <string>
#include <vector>

#include "analysis/comparison/comparison.hpp"

namespace benchwarmer::bot {

// A remark on one line of a pull request, in plain text.
struct Annotation {
  std::string path;
  int line = 1;
  const char* level = "notice";
  std::string title;
  std::string message;
};

// The regressions, then the notices, within GitHub's limits for one call. Further calls would
// append, and so repeat some when retried.
std::vector<Annotation> annotate(const Comparison& comparison, bool gateFailed);

}  // namespace benchwarmer::bot
