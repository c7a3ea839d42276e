#pragma once

#include "analysis/comparison/comparison.hpp"
#include "runner/cli/context.hpp"

namespace benchwarmer {

// Both print in the form that was asked for, and suggest where to look next.
void printRun(const Artifact& artifact, const Context& context, bool markdown = false,
              size_t rows = 10);
void printComparison(const Comparison& comparison, const Context& context, bool markdown = false);

std::string comparisonMarkdown(const Comparison& comparison);

}  // namespace benchwarmer
