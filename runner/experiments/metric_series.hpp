#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "analysis/model/metrics.hpp"
#include "storage/local_history/records.hpp"

// The table of metrics, as series in the history.
namespace benchwarmer {

// Of one process or module, and of a whole build.
std::string seriesNameOf(Metric metric);
std::string totalSeriesNameOf(Metric metric);

// Each adds a sample to every metric that was measured. The main one is wall time for the first,
// and heartbeats for the second.
void addFigures(MeasuredConfiguration& measurement, const Figures& figures);
void addTotalFigures(MeasuredConfiguration& measurement, const Figures& totals);

Figures medianFiguresOf(const MeasuredConfiguration& measurement);

// The name of the series that `typed` means, which may also be a metric's key in a report's JSON.
// Throws InputError, listing those that there are, if no measurement has it. Empty stays empty.
std::string requireMetric(const std::vector<MeasuredConfiguration>& measurements,
                          const std::string& typed);

}  // namespace benchwarmer
