#include "bot/web/pages/history_charts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "analysis/support/error.hpp"
#include "bot/routes/query.hpp"
#include "bot/web/charts/line_chart.hpp"
#include "bot/web/data/listings.hpp"
#include "bot/web/view/page.hpp"

namespace benchwarmer::web {
namespace {

constexpr size_t kCommitsUsuallyCharted = 100;
constexpr size_t kMaxBenchmarkCharts = 12;

struct ChartOptions {
  explicit ChartOptions(const http::IncomingRequest& request)
      : commits(request.query("commits") == "all"
                    ? SIZE_MAX
                    : countParameter(request, "commits").value_or(kCommitsUsuallyCharted)),
        asMeasured(request.query("seconds") == "measured") {
    if (!asMeasured && !request.query("seconds").empty() && request.query("seconds") != "steady") {
      throw InputError("seconds must be steady or measured");
    }
  }

  size_t commits;
  bool asMeasured;
};

// What one commit gives a chart.
struct ChartEntry {
  const HistoryPoint* at = nullptr;
  std::optional<double> value;
  bool isExact = false;
  bool failed = false;
};

template <typename Point, typename EntryOf>
ChartLine lineThrough(ChartLine line, std::span<const Point> history, const ChartOptions& options,
                      EntryOf entryOf) {
  const size_t first = history.size() - std::min(options.commits, history.size());
  const HistoryPoint* previous = nullptr;
  for (size_t i = 0; i < history.size(); ++i) {
    const ChartEntry entry = entryOf(history[i]);
    if (i >= first && entry.value) {
      line.points.push_back({entry.at, previous, *entry.value, entry.isExact});
    } else if (i >= first && entry.failed) {
      if (!line.failures.empty() && line.failures.back().pointsBefore == line.points.size()) {
        ++line.failures.back().commits;
      } else {
        line.failures.push_back({entry.at, 1, line.points.size()});
      }
    }
    if (entry.value) previous = entry.at;
    if (i + 1 == history.size() && !entry.value) line.isCurrent = false;
  }
  return line;
}

ChartEntry entryFor(const MetricRow& row, const ChartOptions& options, const HistoryPoint& at,
                    const Figures& measured, const Figures& steady) {
  if (at.run.partial) return {.at = &at, .failed = true};
  if (row.unit != MetricUnit::seconds) {
    return {&at, steady[row.metric], row.metric != Metric::peakMemoryBytes};
  }
  if (options.asMeasured) return {&at, measured[row.metric]};
  return {&at, steady[row.metric], at.timesAreLinked};
}

ChartLine benchmarkLine(const std::string& name, std::span<const HistoryPoint> history,
                        const ChartOptions& options) {
  return lineThrough({name, Unit::seconds}, history, options, [&](const HistoryPoint& point) {
    if (point.run.partial || std::ranges::count(point.run.failedBenchmarks, name) > 0) {
      return ChartEntry{.at = &point, .failed = true};
    }
    const auto& seconds =
        options.asMeasured ? point.run.benchmarkSeconds : point.steadyBenchmarkSeconds;
    const auto found = seconds.find(name);
    return found == seconds.end() ? ChartEntry{&point} : ChartEntry{&point, found->second};
  });
}

Html choicesOfRange(const http::IncomingRequest& request, size_t shown, size_t commits) {
  std::vector<Link> ranges;
  for (const size_t range : {size_t{30}, kCommitsUsuallyCharted, size_t{1000}}) {
    if (range >= commits) break;
    ranges.push_back({fmt::format("Last {}", range),
                      changedQuery(request, {{"commits", std::to_string(range)}}), shown == range});
  }
  if (ranges.empty()) return {};
  ranges.push_back({"All", changedQuery(request, {{"commits", "all"}}), shown >= commits});
  return fill("choices", {{"choices", linkSlots(ranges)}});
}

Html cardOfCharts(const http::IncomingRequest& request, const RepositoryUrls& urls,
                  const std::vector<ChartLine>& charts, size_t commits) {
  const Html drawings = drawLineCharts(charts, urls);
  if (drawings.markup.empty()) return {};
  const ChartOptions options(request);
  const bool hasSteadyTimes = std::ranges::any_of(charts, [](const ChartLine& line) {
    return line.unit == Unit::seconds &&
           std::ranges::any_of(line.points, [](auto& point) { return point.at->timesAreLinked; });
  });
  Html choices;
  if (hasSteadyTimes) {
    const std::vector<Link> kinds = {
        {"Steady seconds", changedQuery(request, {{"seconds", ""}}), !options.asMeasured},
        {"As measured", changedQuery(request, {{"seconds", "measured"}}), options.asMeasured}};
    choices = fill("choices", {{"choices", linkSlots(kinds)}});
  }
  choices += choicesOfRange(request, options.commits, commits);
  return card(
      "On the default branch",
      fill("charts", {{"charts", drawings}, {"steady", hasSteadyTimes && !options.asMeasured}}),
      choices);
}

}  // namespace

Html totalsCharts(const http::IncomingRequest& request, const RepositoryUrls& urls,
                  std::span<const HistoryPoint> history) {
  const ChartOptions options(request);
  std::vector<std::string> benchmarks = currentBenchmarks(history);
  benchmarks.resize(std::min(benchmarks.size(), kMaxBenchmarkCharts));
  std::vector<ChartLine> charts;
  charts.reserve(kMetrics.size() + benchmarks.size());
  for (const MetricRow& row : kMetrics) {
    charts.push_back(lineThrough({std::string(row.totalLabel), unitOf(row.metric), row.leastChange},
                                 history, options, [&](const HistoryPoint& point) {
                                   return entryFor(row, options, point, point.run.totals,
                                                   point.steady);
                                 }));
  }
  for (const std::string& name : benchmarks) {
    charts.push_back(benchmarkLine(name, history, options));
  }
  return cardOfCharts(request, urls, charts, history.size());
}

Html costCharts(const http::IncomingRequest& request, const RepositoryUrls& urls,
                std::span<const CostPoint> history, bool isCurrent) {
  const ChartOptions options(request);
  std::vector<ChartLine> charts;
  for (const MetricRow& row : kMetrics) {
    if (!row.isOfModules()) continue;
    const ChartLine empty{.title = std::string(row.label),
                          .unit = unitOf(row.metric),
                          .leastChange = row.leastChange,
                          .isCurrent = isCurrent};
    charts.push_back(lineThrough(empty, history, options, [&](const CostPoint& point) {
      return entryFor(row, options, point.at, point, point.steady);
    }));
  }
  return cardOfCharts(request, urls, charts, history.size());
}

}  // namespace benchwarmer::web
