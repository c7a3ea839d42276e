#pragma once

#include "analysis/comparison/comparison.hpp"
#include "analysis/model/part.hpp"
#include "runner/cli/context.hpp"
#include "runner/cli/shared_options.hpp"

namespace benchwarmer {

// Both print in the form that was asked for.
void printRun(const Artifact& artifact, const GlobalOptions& global, size_t rows = 10);
void printComparison(const Comparison& comparison, const GlobalOptions& global);

// Of a part that has been written to `file`.
void printPart(const Part& part, const std::string& file, const GlobalOptions& global);

void suggestTraceOfSlowest(const Run& run);

// After printing: writes the summary, says on stderr if the gate fails, and suggests where to look
// next. Returns false if the gate fails.
bool concludeComparison(const Comparison& comparison, const VerdictOptions& options);

}  // namespace benchwarmer
