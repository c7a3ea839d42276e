#include "runner/experiments/metric_series.hpp"

#include <fmt/format.h>

#include <map>
#include <set>

#include "analysis/statistics/summary.hpp"
#include "analysis/support/error.hpp"
#include "analysis/support/text.hpp"

namespace benchwarmer {
namespace {

// The history has its own names for these. Any other metric goes by its key.
std::string seriesNameOfKey(std::string_view key) {
  static const std::map<std::string_view, std::string_view> kNames{
      {"wall_seconds", kWallTime},   {"build_seconds", "build_time"},
      {"cpu_seconds", kCpuTime},     {"longest_path_seconds", "longest_path"},
      {"olean_bytes", "olean_size"}, {"peak_memory_bytes", kPeakMemory}};
  const auto named = kNames.find(key);
  return std::string(named == kNames.end() ? key : named->second);
}

const char* symbolOf(MetricUnit unit) {
  if (unit == MetricUnit::seconds) return "s";
  return unit == MetricUnit::bytes ? "B" : "";
}

}  // namespace

std::string seriesNameOf(Metric metric) {
  return seriesNameOfKey(rowOf(metric).key);
}

std::string totalSeriesNameOf(Metric metric) {
  return seriesNameOfKey(rowOf(metric).totalKey);
}

void addFigures(MeasuredConfiguration& measurement, const Figures& figures) {
  const auto add = [&](const MetricRow& row) {
    addSample(measurement, seriesNameOf(row.metric), symbolOf(row.unit), figures[row.metric]);
  };
  add(rowOf(Metric::wallSeconds));
  for (const MetricRow& row : kMetrics) {
    if (row.isOfModules() && row.metric != Metric::wallSeconds) add(row);
  }
}

void addTotalFigures(MeasuredConfiguration& measurement, const Figures& totals) {
  for (const MetricRow& row : kMetrics) {
    addSample(measurement, totalSeriesNameOf(row.metric), symbolOf(row.unit), totals[row.metric]);
  }
}

Figures medianFiguresOf(const MeasuredConfiguration& measurement) {
  Figures figures;
  for (const MetricRow& row : kMetrics) {
    if (!row.isOfModules()) continue;
    const Series* series = findSeries(measurement, seriesNameOf(row.metric));
    if (series != nullptr) figures[row.metric] = median(series->samples);
  }
  return figures;
}

std::string requireMetric(const std::vector<MeasuredConfiguration>& measurements,
                          const std::string& typed) {
  std::set<std::string> known;
  for (const MeasuredConfiguration& measurement : measurements) {
    for (const Series& series : measurement.series) known.insert(series.metric);
  }
  if (typed.empty() || known.contains(typed)) return typed;
  if (std::string name = seriesNameOfKey(typed); known.contains(name)) return name;
  throw InputError(fmt::format("there is no metric '{}', only: {}", typed,
                               shorten(fmt::to_string(fmt::join(known, ", ")), 500)));
}

}  // namespace benchwarmer
