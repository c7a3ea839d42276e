#pragma once

#include <string>
#include <vector>

#include "analysis/report/document.hpp"
#include "analysis/statistics/summary.hpp"
#include "analysis/support/json.hpp"
#include "storage/local_history/records.hpp"

// Stored runs and their measurements. JSON writers add fields to an object that is open.
namespace benchwarmer {

report::Table measurementsTable(const std::vector<MeasuredConfiguration>& measurements);
report::Table metricsTable(const MeasuredConfiguration& measurement);

report::Section environmentSection(const RunEnvironment& environment);

// Says that it failed, quoting its last output, or that its result varies. Else adds nothing.
void addProblems(report::Section& section, const MeasuredConfiguration& measurement);

// A row for each measurement or, if there is just one, for each of its metrics.
report::Document describeHistoryRun(const HistoryRun& run);

// Each figure's name ends in `suffix`, if it has a unit.
void writeSummaryFields(json::Writer& out, const Summary& summary, const std::string& suffix = "");

void writeHistoryRunFields(json::Writer& out, const HistoryRun& run);

}  // namespace benchwarmer
