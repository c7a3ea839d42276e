#pragma once

#include <string>
#include <vector>

#include "analysis/report/reports.hpp"

// The words for what Lean did with a constant.
namespace benchwarmer::report {

std::string_view nounOf(ConstantRole role);  // "simp lemma"

// "tried 8,210 times and never applies", to follow "is".
std::string describeCount(const ConstantCount& constant);

// Its name, with a link to its line; or to its module, if that is Lean's, Batteries' or Mathlib's.
// Where there is no link, its place is spelled out.
Text constantAt(const std::string& name, const SourceRange& range, const std::string& module,
                const Links& links);

// The few constants with the largest counts in each role. `run` may be null; it gives the links.
Table constantsTable(const std::vector<ConstantCount>& largestFirst, const Run* run,
                     const Links& links);

}  // namespace benchwarmer::report
