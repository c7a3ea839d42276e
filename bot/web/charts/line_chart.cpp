#include "bot/web/charts/line_chart.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <span>
#include <utility>

#include "analysis/report/units.hpp"
#include "analysis/statistics/change_points.hpp"
#include "analysis/support/text.hpp"
#include "bot/routes/history_notes.hpp"
#include "bot/web/charts/axis.hpp"

// Coordinates are percentages, so that a chart fits any width and its text keeps its size.
namespace benchwarmer::web {
namespace {

constexpr size_t kTargetsOnAPage = 480;
constexpr size_t kStretchesPerTarget = 3;
constexpr size_t kMaxMarks = 12;
constexpr size_t kMaxDots = 40;

struct Plot {
  std::vector<double> values;
  size_t targets;
  Axis axis;

  // A range of at least a part of the level keeps noise looking like noise.
  Plot(std::vector<double> figures, Unit unit, size_t maxTargets)
      : values(std::move(figures)), targets(maxTargets) {
    const auto [least, most] = std::minmax_element(values.begin(), values.end());
    const double smallestRange = *most * (unit == Unit::count ? 0.1 : 0.3);
    const double padding = std::max(0.0, smallestRange - (*most - *least)) / 2;
    const auto covering = unit == Unit::seconds ? Axis::coveringSeconds : Axis::covering;
    axis = covering(std::max(0.0, *least - padding), *most + padding, 3);
  }

  double edge(size_t index) const {
    return 100.0 * static_cast<double>(index) / static_cast<double>(values.size());
  }
  double x(size_t index) const { return (edge(index) + edge(index + 1)) / 2; }
  double y(double value) const { return 100 - axis.percentAt(value); }

  // Calls `visit(first, end)` for at most `limit` stretches that cover the values.
  template <typename Visit>
  void forEachStretch(size_t limit, Visit visit) const {
    const size_t count = std::min(limit, values.size());
    for (size_t i = 0; i < count; ++i) {
      visit(i * values.size() / count, (i + 1) * values.size() / count);
    }
  }

  // The line through the values from `first` to `end`. Each stretch keeps its extremes, so that no
  // spike is lost.
  std::string line(size_t first, size_t end) const {
    std::string points;
    forEachStretch(targets * kStretchesPerTarget, [&](size_t from, size_t to) {
      from = std::max(from, first);
      to = std::min(to, end);
      if (from >= to) return;
      const auto [least, most] = std::minmax_element(values.data() + from, values.data() + to);
      for (const double* value : {std::min(least, most), std::max(least, most)}) {
        points += fmt::format("{:.1f},{:.1f} ", x(value - values.data()), y(*value));
        if (least == most) break;
      }
    });
    return points;
  }
};

bool beginsMethod(const ChartLine& series, size_t index) {
  return index > 0 &&
         series.points[index - 1].at->run.method != series.points[index].at->run.method;
}

// Steady seconds that could not be carried over to a point start anew, on another machine.
bool beginsAnew(const ChartLine& series, size_t index) {
  const std::vector<ChartLine::Point>& points = series.points;
  if (index == 0 || beginsMethod(series, index)) return true;
  return !points[index].isExact &&
         (points[index - 1].isExact || (index + 1 < points.size() && points[index + 1].isExact));
}

// Calls `visit(first, end)` for each stretch of points whose figures can be compared. Between two
// such stretches there is no line, no step and no change of level.
template <typename Visit>
void forEachComparable(const ChartLine& series, Visit visit) {
  size_t first = 0;
  for (size_t end = 1; end <= series.points.size(); ++end) {
    if (end == series.points.size() || beginsAnew(series, end)) {
      visit(std::exchange(first, end), end);
    }
  }
}

size_t largestStep(const ChartLine& series, size_t first, size_t end) {
  const auto step = [&](size_t i) {
    return beginsAnew(series, i) ? 0
                                 : std::abs(series.points[i].value - series.points[i - 1].value);
  };
  size_t largest = first;
  for (size_t i = first; i < end; ++i) largest = step(i) >= step(largest) ? i : largest;
  return largest;
}

std::string labelOfCommit(const CommitFacts& commit) {
  return report::shortSha(commit.sha) + " " + shorten(commit.title, 50);
}

// A step over several commits may be due to any of them.
std::string labelOfStep(const ChartLine::Point& point) {
  const std::string span = describeSpan(*point.at);
  return (span.empty() ? "" : span + ", up to ") + labelOfCommit(point.at->commit);
}

// Where commits outnumber the targets, each target leads to the largest step within it.
std::vector<Slots> clickTargets(const ChartLine& series, const Plot& plot,
                                const RepositoryUrls& urls) {
  std::vector<Slots> targets;
  plot.forEachStretch(plot.targets, [&](size_t first, size_t end) {
    const size_t index = largestStep(series, first, end);
    const ChartLine::Point& point = series.points[index];
    targets.push_back(
        {{"left", plot.edge(first)},
         {"width", plot.edge(end) - plot.edge(first)},
         {"x", plot.x(index)},
         {"y", plot.y(point.value)},
         {"url", urls.step(point.previous, *point.at)},
         {"label", formatFigure(series.unit, point.value) + " · " + labelOfStep(point)}});
  });
  return targets;
}

// Heartbeats and steady seconds move only when the code does. Other figures differ between
// machines.
std::vector<ChangePoint> changesAmong(const ChartLine& series, const Plot& plot, size_t first,
                                      size_t end) {
  const auto values = std::span(plot.values).first(end).subspan(first);
  const bool exact = std::ranges::all_of(std::span(series.points).first(end).subspan(first + 1),
                                         &ChartLine::Point::isExact);
  return exact ? findSteps(values, 0.02) : findChangePoints(values, 0.1);
}

std::vector<ChangePoint> largestChanges(const ChartLine& series, const Plot& plot) {
  const auto size = [](const ChangePoint& one) { return std::abs(one.after - one.before); };
  std::vector<ChangePoint> changes;
  forEachComparable(series, [&](size_t first, size_t end) {
    for (ChangePoint change : changesAmong(series, plot, first, end)) {
      change.index += first;
      if (size(change) >= series.leastChange) changes.push_back(change);
    }
  });
  // The newest commit keeps its mark, whatever came before.
  std::ranges::stable_sort(changes, std::greater(), [&](const ChangePoint& one) {
    return std::pair(one.index + 1 == plot.values.size(), size(one));
  });
  changes.resize(std::min(changes.size(), kMaxMarks));
  return changes;
}

// From left to right, which is the order in which the Tab key visits them.
std::vector<Slots> marksOn(const ChartLine& series, const Plot& plot, const RepositoryUrls& urls) {
  std::map<double, Slots> marks;
  for (const ChangePoint& change : largestChanges(series, plot)) {
    const ChartLine::Point& point = series.points[change.index];
    const bool rose = change.after > change.before;
    marks[plot.x(change.index)] = {
        {"kind", "change"},
        {"look", rose ? "worse" : "better"},
        {"shape", rose ? "M0-8 7 5H-7z" : "M0 8 7-5H-7z"},
        {"y", plot.y(point.value)},
        {"url", urls.step(point.previous, *point.at)},
        {"label", fmt::format("From {} to {} · {}", formatFigure(series.unit, change.before),
                              formatFigure(series.unit, change.after), labelOfStep(point))}};
  }
  const size_t failures = std::min(series.failures.size(), kMaxMarks);
  for (const ChartLine::Failure& failure : std::span(series.failures).last(failures)) {
    const std::string what = failure.commits == 1
                                 ? "Failed · "
                                 : fmt::format("{} commits failed, from ", failure.commits);
    marks[plot.edge(failure.pointsBefore)] = {
        {"kind", "failure"},
        {"shape", "M-4-4 4 4M4-4-4 4"},
        {"y", 100.0},
        {"url", urls.step(nullptr, *failure.first)},
        {"label", what + labelOfCommit(failure.first->commit)}};
  }
  std::vector<Slots> ordered;
  ordered.reserve(marks.size());
  for (auto& [x, mark] : marks) ordered.emplace_back(std::move(mark)).emplace_back("x", x);
  return ordered;
}

std::vector<Slots> toolchainMarks(const ChartLine& series, const Plot& plot) {
  constexpr double kRoomForALabel = 16;
  std::vector<Slots> marks;
  double lastLabel = 100 + kRoomForALabel;
  for (size_t i = series.points.size(); i-- > 1 && marks.size() < plot.targets;) {
    const std::string& before = series.points[i - 1].at->run.toolchain;
    const std::string& after = series.points[i].at->run.toolchain;
    if (before == after || before.empty() || after.empty()) continue;
    const bool labelled = lastLabel - plot.edge(i) >= kRoomForALabel;
    if (labelled) lastLabel = plot.edge(i);
    // "Lean 4.33.0 (5da8a13)" or "leanprover/lean4:v4.33.0"
    const std::string version = shorten(trim(split(split(after, '(').front(), ':').back()), 20);
    marks.push_back({{"x", plot.edge(i)}, {"version", version}, {"labelled", labelled}});
  }
  return marks;
}

Html drawLineChart(const ChartLine& series, const RepositoryUrls& urls, size_t targets) {
  std::vector<double> values;
  values.reserve(series.points.size());
  for (const ChartLine::Point& point : series.points) values.push_back(point.value);
  const Plot plot(std::move(values), series.unit, targets);
  std::vector<Slots> ticks;
  for (const double tick : plot.axis.ticks()) {
    ticks.push_back({{"y", plot.y(tick)}, {"label", formatFigure(series.unit, tick)}});
  }
  std::vector<Slots> lines;
  std::vector<Slots> methods;
  forEachComparable(series, [&](size_t first, size_t end) {
    lines.push_back({{"points", plot.line(first, end)}});
    if (beginsMethod(series, first)) methods.push_back({{"x", plot.edge(first)}});
  });
  return fill(
      "line_chart",
      {{"title", shorten(series.title, 60)},
       {"latest", formatFigure(series.unit, plot.values.back())},
       {"endedAt", series.isCurrent ? "" : report::shortSha(series.points.back().at->commit.sha)},
       {"ticks", ticks},
       {"lines", lines},
       {"methods", methods},
       {"sparse", plot.values.size() <= kMaxDots},
       {"targets", clickTargets(series, plot, urls)},
       {"marks", marksOn(series, plot, urls)},
       {"toolchains", toolchainMarks(series, plot)},
       {"from", formatDate(series.points.front().at->commit.committedAt)},
       {"to", formatDate(series.points.back().at->commit.committedAt)}});
}

}  // namespace

Html drawLineCharts(const std::vector<ChartLine>& charts, const RepositoryUrls& urls) {
  const size_t targets = kTargetsOnAPage / std::max<size_t>(charts.size(), 4);
  Html drawings;
  for (const ChartLine& series : charts) {
    if (!series.points.empty()) drawings += drawLineChart(series, urls, targets);
  }
  return drawings;
}

Html drawSparkline(const std::vector<double>& values) {
  return values.size() < 2
             ? Html()
             : fill("sparkline",
                    {{"line", Plot(values, Unit::count, values.size()).line(0, values.size())}});
}

}  // namespace benchwarmer::web
