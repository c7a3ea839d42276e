#pragma once

#include <string>

#include "analysis/report/document.hpp"
#include "analysis/statistics/bootstrap.hpp"
#include "storage/local_history/records.hpp"

namespace benchwarmer {

// Stored values as people read them.

inline constexpr size_t kAllRows = SIZE_MAX;

std::string formatValue(double value, std::string_view unit);
std::string formatInterval(Interval interval, std::string_view unit);
std::string formatMedian(const Series* series);  // "–" for null.
std::string formatMoment(UnixTime time);         // 2027-01-02 06:00, in UTC.
std::string formatRevision(const RunEnvironment& environment);

// Its configuration or, where that is empty, its command.
std::string labelOf(const MeasuredConfiguration& measurement);

report::Table withoutEmptyColumns(report::Table table);

}  // namespace benchwarmer
