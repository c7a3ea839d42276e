#pragma once

#include <optional>
#include <string_view>

namespace benchwarmer {

// "✔ [7/28] Built A.B (8.5s)". Older Lake has no mark and no duration.
struct JobLine {
  bool failed = false;
  std::string_view counter;
  std::string_view verb;
  std::string_view target;
  std::string_view duration;
};

// The result points into `line`.
std::optional<JobLine> parseJobLine(std::string_view line);

// Facets (A.B:c.o), package targets (pkg/lib) and Lake's own jobs are not modules.
bool isModuleName(std::string_view name);

}  // namespace benchwarmer
