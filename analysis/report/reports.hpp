#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "analysis/comparison/comparison.hpp"
#include "analysis/report/document.hpp"

namespace benchwarmer::report {

// Any link may be empty.
struct Links {
  std::string source;  // A file's path is appended: https://github.com/org/repo/blob/SHA/
  std::string details;
  std::string perfetto;
  std::string profiles;  // A module's name is appended, to give the URL of its Firefox profile.
};

struct Options {
  Links links;
  std::string baseLabel = "base";  // Or "merge base".
  std::string headLabel = "PR";
  size_t maxRows = 20;     // In each table.
  std::string fixCommand;  // Such as "!bench fix". A red or orange report suggests it.
};

Document describeRun(const Artifact& artifact, const Options& options = {});
Document describeComparison(const Comparison& comparison, const Options& options = {});

// In whole sentences, as plain text.
std::string describeFinding(const Finding& finding);
std::string describeNotice(const Notice& notice);

// As the JSON has them.
std::string_view nameOf(Finding::Scope scope);
std::string_view nameOf(Notice::Kind kind);

// `benchwarmer.report/v1` and `benchwarmer.compare/v1`.
std::string runToJson(const Artifact& artifact);
std::string comparisonToJson(const Comparison& comparison);

}  // namespace benchwarmer::report
