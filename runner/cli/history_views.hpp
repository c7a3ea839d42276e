#pragma once

#include <string>
#include <vector>

#include "analysis/report/document.hpp"
#include "analysis/statistics/summary.hpp"
#include "analysis/support/json.hpp"
#include "runner/experiments/judgement.hpp"
#include "storage/history/records.hpp"

// How several commands show the same things. JSON writers add fields to an object that is open.
namespace benchwarmer {

inline constexpr size_t kAllRows = SIZE_MAX;

std::string formatValue(double value, std::string_view unit);
std::string formatInterval(Interval interval, std::string_view unit);
std::string formatMedian(const Series* series);  // "–" for null.
std::string formatMoment(UnixTime time);         // 2027-01-02 06:00, in UTC.
std::string formatRevision(const RunEnvironment& environment);

// Its configuration or, where that is empty, its command.
std::string labelOf(const Measurement& measurement);

report::Table withoutEmptyColumns(report::Table table);
report::Table measurementsTable(const std::vector<Measurement>& measurements);
report::Table metricsTable(const Measurement& measurement);
report::Table judgementsTable(const std::vector<Judgement>& judgements);
report::Section environmentSection(const RunEnvironment& environment);

// Says that it failed, quoting its last output, or that its result varies. Else adds nothing.
void addProblems(report::Section& section, const Measurement& measurement);

// Says what the reader should know before trusting these verdicts.
void addCaveats(report::Section& section, const std::vector<Judgement>& judgements);

// A row for each measurement or, if there is just one, for each of its metrics.
report::Document describeHistoryRun(const HistoryRun& run);

// Each figure's name ends in `suffix`, if it has a unit.
void writeSummaryFields(json::Writer& out, const Summary& summary, const std::string& suffix = "");
void writeChangeFields(json::Writer& out, const SampleComparison& samples);
void writeHistoryRunFields(json::Writer& out, const HistoryRun& run);
void writeJudgements(json::Writer& out, const std::vector<Judgement>& judgements,
                     std::optional<double> gate);

// Says on stderr if the gate fails, and gives the exit code.
int applyGate(const std::vector<Judgement>& judgements, std::optional<double> gate);

}  // namespace benchwarmer
