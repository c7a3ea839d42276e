#include "runner/cli/views/figures.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "analysis/report/units.hpp"
#include "analysis/statistics/summary.hpp"
#include "analysis/support/text.hpp"
#include "runner/cli/context.hpp"
#include "runner/experiments/sampling.hpp"

namespace benchwarmer {

std::string formatValue(double value, std::string_view unit) {
  if (unit == "s") return report::formatSeconds(value);
  if (unit == "B") return report::formatBytes(value);
  const std::string number =
      std::abs(value) >= 1000 ? report::formatCount(value) : fmt::format("{:.4g}", value);
  return unit.empty() ? number : fmt::format("{} {}", number, unit);
}

std::string formatInterval(Interval interval, std::string_view unit) {
  return formatValue(interval.low, unit) + " to " + formatValue(interval.high, unit);
}

std::string formatMedian(const Series* series) {
  return series != nullptr ? formatValue(median(series->samples), series->unit) : "–";
}

std::string formatMoment(UnixTime time) {
  return formatTimestamp(time).substr(0, 16).replace(10, 1, " ");
}

std::string formatRevision(const RunEnvironment& environment) {
  return std::string(
      trim(fmt::format("{} {}{}", environment.branch, report::shortSha(environment.commit),
                       environment.dirty ? " (dirty)" : "")));
}

std::string labelOf(const MeasuredConfiguration& measurement) {
  if (!measurement.configuration.empty()) return describeConfiguration(measurement.configuration);
  return measurement.command.empty() ? "build" : shorten(shellWords(measurement.command), 60);
}

report::Table withoutEmptyColumns(report::Table table) {
  for (report::Row& row : table.rows) row.resize(table.columns.size());
  for (ptrdiff_t column = std::ssize(table.columns) - 1; column >= 0; --column) {
    const auto blank = [column](const report::Row& row) {
      return row[column].empty() || row[column].front().text.empty();
    };
    if (!std::ranges::all_of(table.rows, blank)) continue;
    table.columns.erase(table.columns.begin() + column);
    for (report::Row& row : table.rows) row.erase(row.begin() + column);
  }
  return table;
}

}  // namespace benchwarmer
