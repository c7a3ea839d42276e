#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <span>

#include "analysis/report/tables.hpp"
#include "analysis/report/units.hpp"
#include "analysis/statistics/change_points.hpp"
#include "analysis/statistics/relative_change.hpp"
#include "analysis/statistics/summary.hpp"
#include "runner/cli/commands.hpp"
#include "runner/cli/history_access.hpp"
#include "runner/cli/project_trend.hpp"
#include "runner/cli/views/figures.hpp"
#include "runner/experiments/metric_series.hpp"

namespace benchwarmer {
namespace {

constexpr size_t kTrendWidth = 60;
constexpr size_t kOverviewWidth = 30;

struct TrendOptions {
  std::string reference;
  std::vector<std::string> matches;
  std::string metric;
  int limit = 30;
  int window = 5;
  bool baseline = false;
};

// One metric of one configuration.
struct TrendLine {
  const MeasuredConfiguration* latest = nullptr;
  const Series* series = nullptr;
  std::vector<TrendPoint> points;
  std::vector<double> values;
  std::vector<ChangePoint> changes;
  std::optional<double> baseline;
  int baselineMethod = kMethod;
  size_t window = 0;
  bool inSteadySeconds = false;

  bool startsNewMethod(size_t index) const {
    return index > 0 && points[index].method != points[index - 1].method;
  }

  // Against the median of the runs just before.
  std::optional<double> drift(size_t index) const {
    size_t count = 0;
    while (count < std::min(index, window) && !startsNewMethod(index - count)) ++count;
    if (count == 0) return std::nullopt;
    return relativeChange(median(std::span(values).subspan(index - count, count)), values[index]);
  }

  std::optional<double> fromBaseline(size_t index) const {
    if (!baseline || baselineMethod != points[index].method) return std::nullopt;
    return relativeChange(*baseline, values[index]);
  }

  std::string shown(double value) const { return formatValue(value, series->unit); }
};

std::string changeIfAny(std::optional<double> change) {
  return change ? report::formatChange(*change) : "";
}

// A new method moves the figures without any change to the project, so no step spans two methods.
std::vector<ChangePoint> changesWithinMethods(const TrendLine& line) {
  std::vector<ChangePoint> changes;
  size_t start = 0;
  for (size_t end = 1; end <= line.values.size(); ++end) {
    if (end < line.values.size() && !line.startsNewMethod(end)) continue;
    for (ChangePoint change : findChangePoints(std::span(line.values).first(end).subspan(start))) {
      change.index += start;
      changes.push_back(change);
    }
    start = end;
  }
  return changes;
}

// Keeps the last `limit` points. The baseline's run is made steady with them, however old it is.
void fillValues(TrendLine& line, size_t limit, bool ofBuild, HistoryId baseline,
                const GlobalOptions& global) {
  std::vector<TrendPoint>& points = line.points;
  const auto shown = static_cast<ptrdiff_t>(std::min(limit, points.size()));
  const auto isOther = [&](const TrendPoint& point) { return point.id != baseline; };
  points.erase(std::remove_if(points.begin(), points.end() - shown, isOther), points.end() - shown);
  if (ofBuild) {
    line.values = steadyValuesOf(points, line.series->metric, global);
    line.inSteadySeconds = line.series->unit == "s";
  } else {
    for (const TrendPoint& point : points) line.values.push_back(point.median);
  }
  const auto pinned = std::ranges::find_if_not(points, isOther);
  if (pinned != points.end()) line.baseline = line.values[pinned - points.begin()];
  points.erase(points.begin(), points.end() - shown);
  line.values.erase(line.values.begin(), line.values.end() - shown);
}

std::vector<TrendLine> loadTrendLines(History& history, const Suite& suite,
                                      const std::vector<MeasuredConfiguration>& latest,
                                      const TrendOptions& options, const GlobalOptions& global) {
  std::map<Configuration, MeasuredConfiguration> pinned;
  if (options.baseline) {
    for (const MeasuredConfiguration& each : requireBaseline(history, suite)) {
      pinned[each.configuration] = each;
    }
  }
  std::vector<TrendLine> lines;
  for (const MeasuredConfiguration& measurement : latest) {
    TrendLine line{.latest = &measurement,
                   .series = findSeries(measurement, options.metric),
                   .window = static_cast<size_t>(options.window)};
    if (line.series == nullptr) continue;
    const std::string& metric = line.series->metric;
    const bool ofProject = suite.kind == SuiteKind::project;
    line.points = history.trend(suite, measurement.configuration, metric,
                                ofProject ? std::numeric_limits<int>::max() : options.limit);
    if (line.points.empty()) continue;
    if (ofProject) sortByCommit(line.points);
    const bool hasMethod = dependsOnMethod(suite.kind, measurement);
    for (TrendPoint& point : line.points) {
      if (!hasMethod) point.method = kMethod;
    }
    const MeasuredConfiguration& base = pinned[measurement.configuration];
    if (const auto* series = findSeries(base, metric)) {
      line.baseline = median(series->samples);
      if (hasMethod) line.baselineMethod = history.find(base.id).value().method;
    }
    fillValues(line, options.limit, ofProject && hasMethod, base.id, global);
    line.changes = changesWithinMethods(line);
    lines.push_back(std::move(line));
  }
  return lines;
}

// Each character stands for the median of an equal share of the values.
std::string sparklineOf(const std::vector<double>& values, size_t maxWidth) {
  const size_t width = std::min(values.size(), maxWidth);
  const auto start = [&](size_t place) { return (place * values.size() + width - 1) / width; };
  std::vector<double> medians;
  for (size_t place = 0; place < width; ++place) {
    medians.push_back(median(std::span(values).first(start(place + 1)).subspan(start(place))));
  }
  return report::sparkline(medians);
}

report::Section trendInFull(const TrendLine& line) {
  report::Table table{{{"Run"},
                       {"UTC"},
                       {"Commit"},
                       {line.inSteadySeconds ? "Steady seconds" : "Median", true},
                       {fmt::format("Against last {}", line.window), true},
                       {"Against baseline", true},
                       {"Change point"}}};
  for (size_t index = 0; index < line.points.size(); ++index) {
    const TrendPoint& point = line.points[index];
    table.rows.push_back({{toString(point.id)},
                          {formatMoment(point.startedAt)},
                          {report::shortSha(point.commit)},
                          {line.shown(line.values[index])},
                          {changeIfAny(line.drift(index))},
                          {changeIfAny(line.fromBaseline(index))},
                          {line.startsNewMethod(index) ? "new method" : ""}});
  }
  std::string marks(std::min(line.values.size(), kTrendWidth), ' ');
  for (const ChangePoint& change : line.changes) {
    marks[change.index * marks.size() / line.values.size()] = '^';
    table.rows[change.index].back() = {report::strong(
        fmt::format("{} to {} ({})", line.shown(change.before), line.shown(change.after),
                    report::formatChange(relativeChange(change.before, change.after))))};
  }
  marks.erase(marks.find_last_of('^') + 1);
  report::Section section{.title = line.series->metric + " of " + labelOf(*line.latest)};
  section.blocks.emplace_back(report::Verbatim{sparklineOf(line.values, kTrendWidth) +
                                               (marks.empty() ? "" : "\n" + marks)});
  section.blocks.emplace_back(withoutEmptyColumns(std::move(table)));
  return section;
}

report::Row trendOverviewRow(const TrendLine& line) {
  std::vector<std::string> changes;
  changes.reserve(line.changes.size());
  for (const ChangePoint& change : line.changes) {
    changes.push_back(report::formatChange(relativeChange(change.before, change.after)) + " at " +
                      toString(line.points[change.index].id));
  }
  const size_t last = line.values.size() - 1;
  for (size_t index = 0; index <= last; ++index) {
    if (!line.startsNewMethod(index)) continue;
    changes.push_back("new method at " + toString(line.points[index].id));
  }
  return {{toString(line.points[last].id)},
          {report::code(labelOf(*line.latest))},
          {sparklineOf(line.values, kOverviewWidth)},
          {line.shown(line.values[last])},
          {changeIfAny(line.drift(last))},
          {changeIfAny(line.fromBaseline(last))},
          {report::strong(fmt::to_string(fmt::join(changes, ", ")))}};
}

report::Section trendOverview(const std::vector<TrendLine>& lines, int window) {
  const std::vector<report::Column> columns{{"Run"},
                                            {"Configuration"},
                                            {"Trend"},
                                            {"Latest", true},
                                            {fmt::format("Against last {}", window), true},
                                            {"Against baseline", true},
                                            {"Change points"}};
  return {
      .blocks = {withoutEmptyColumns(report::tableOf(columns, lines, kAllRows, trendOverviewRow))}};
}

void writeTrendLineFields(json::Writer& out, const TrendLine& line) {
  out.field("configuration", line.latest->configuration).field("metric", line.series->metric);
  out.field("unit", line.series->unit).field("baseline", line.baseline);
  size_t index = 0;
  out.objects("points", line.points, [&](const TrendPoint& point) {
    out.field("id", toString(point.id)).field("started_at", formatTimestamp(point.startedAt));
    out.field("commit", point.commit).field("median", point.median);
    if (line.inSteadySeconds) out.field("steady_seconds", line.values[index]);
    out.field("new_method", line.startsNewMethod(index)).field("window_change", line.drift(index));
    out.field("baseline_change", line.fromBaseline(index++));
  });
  out.objects("change_points", line.changes, [&](const ChangePoint& change) {
    out.field("id", toString(line.points[change.index].id)).field("index", change.index);
    out.field("before", change.before).field("after", change.after);
  });
}

void suggestAfterTrend(const std::vector<TrendLine>& lines) {
  const auto moved = std::ranges::find_if(lines, [](auto& line) { return !line.changes.empty(); });
  if (moved != lines.end()) {
    const size_t at = moved->changes.back().index;
    suggestNext(fmt::format("compare {} {}", toString(moved->points[at - 1].id),
                            toString(moved->points[at].id)),
                "look into that change");
  } else if (lines.size() > 1) {
    suggestNext("trend " + toString(lines.front().latest->id), "follow one configuration");
  } else if (!lines.empty()) {
    suggestNext(fmt::format("baseline --pin {}", lines.front().points.back().id.run),
                "judge later runs against the latest");
  }
}

int trend(TrendOptions options, const GlobalOptions& global) {
  const Matching matching(options.matches);
  if (!matching.groupKeys.empty()) throw UsageError("here --match takes NAME=VALUE");
  const std::unique_ptr<History> history = openHistory(global);
  std::vector<MeasuredConfiguration> latest;
  std::string name = options.reference;
  if (parseHistoryId(name)) {
    HistoryRun run = requireRun(*history, name);
    name = run.suite;
    latest = std::move(run.measurements);
  } else if (name.empty()) {
    for (const HistoryRun& run : history->latestRuns(std::nullopt, 1)) name = run.suite;
  }
  const Suite suite = requireSuite(*history, name);
  if (latest.empty()) latest = history->latestMeasurements(suite, History::Failures::skipped);
  latest = matching.pick(std::move(latest));
  options.metric = requireMetric(latest, options.metric);
  const std::vector<TrendLine> lines = loadTrendLines(*history, suite, latest, options, global);
  if (global.json) {
    printText(resultJson("trend", [&](json::Writer& out) {
      out.field("suite", suite.name).field("window", options.window);
      out.objects("trends", lines, [&](const TrendLine& line) { writeTrendLineFields(out, line); });
    }));
  } else {
    report::Document document{"Trend of " + suite.name};
    document.sections.push_back(lines.size() == 1 ? trendInFull(lines.front())
                                                  : trendOverview(lines, options.window));
    printDocument(document);
  }
  suggestAfterTrend(lines);
  return kExitDone;
}

}  // namespace

void addTrendCommand(CommandLine& program) {
  const auto options = std::make_shared<TrendOptions>();
  program
      .command("trend", "Show how a suite has moved, and where it changed level",
               {"trend project", "trend sort --match size=512 --baseline", "trend 2.3 --limit 100"})
      .optionalArgument("WHAT", options->reference,
                        "A suite, or a run for its configurations; by default the latest suite")
      .option("--match NAME=VALUE", options->matches, "Only configurations with this value")
      .option("--metric NAME", options->metric, "A metric other than the main one")
      .option("--limit N", options->limit, "How many of the latest runs", 1)
      .option("--window N", options->window, "Set each run against the median of N before it", 1)
      .flag("--baseline", options->baseline, "Set each run against the pinned baseline too")
      .action([options](const GlobalOptions& global) { return trend(*options, global); });
}

}  // namespace benchwarmer
