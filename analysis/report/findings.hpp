#pragma once

#include <string>
#include <vector>

#include "analysis/report/reports.hpp"

// The words for findings and notices.
namespace benchwarmer::report {

// The verdict in one line: "🔴 1 proof got slower: `mul_spec` · build +3.2%".
std::string headlineOf(const Comparison& comparison);

// The cells under "What" and "Why". `tellsHow` adds how a change in time or memory was measured.
Text subjectOf(const Finding& finding, const Links& links);
Text explanationOf(const Finding& finding, const Links& links, bool tellsHow);

std::string withoutStyles(const Text& text);

Table findingsTable(const Comparison& comparison, const std::vector<Finding>& findings,
                    const Options& options);

// The declarations or modules behind the findings that stand for several.
Table hardestHitTable(const std::vector<Finding>& findings, const Options& options);

// "41 proofs", or "3 modules" if no declaration is to blame.
std::string countAffected(const Finding& spread);

// A percentage, or the amount where a percentage of next to nothing would say nothing.
std::string describeChange(Metric metric, double base, double head);

// Of the whole project: "+3.2% (new code +0.1%)".
std::string describeHeartbeatChange(const Comparison& comparison);

// One clause, with no full stop.
Text noticeText(const Notice& notice, const Links& links);

}  // namespace benchwarmer::report
