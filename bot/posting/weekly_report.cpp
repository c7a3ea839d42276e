#include "bot/posting/weekly_report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <span>

#include "analysis/report/advice_report.hpp"
#include "analysis/report/tables.hpp"
#include "analysis/report/units.hpp"
#include "bot/routes/history_notes.hpp"
#include "bot/routes/one_method.hpp"
#include "bot/routes/workroom.hpp"

namespace benchwarmer::bot {
namespace {

constexpr size_t kMaxCommitsCompared = 1'000;
constexpr size_t kCommitsShown = 10;
constexpr size_t kAdviceShown = 3;
constexpr size_t kTrendPoints = 30;

// From one measured commit to the next.
struct CommitStep {
  std::string from;
  CommitFacts to;
  std::string span;
  double heartbeats = 0;
  std::optional<Finding> largest;
  size_t findings = 0;

  std::pair<bool, double> weight() const { return {largest.has_value(), std::abs(heartbeats)}; }
};

// The history up to the week's end, which later pushes may have passed.
std::vector<HistoryPoint> historyUntilEnd(const Week& week) {
  std::vector<HistoryPoint> points = week.store.history(week.repository, kMaxCommitsCompared);
  const auto end = std::ranges::find_if(
      points, [&](const HistoryPoint& point) { return point.commit.sha == week.end.commit; });
  if (end != points.end()) points.erase(end + 1, points.end());
  return points;
}

CommitStep commitStepBetween(const Week& week, const HistoryPoint& before,
                             const HistoryPoint& after) {
  const WorkTurn turn(after.run, before.run);
  const auto compared = turn.compare(week.store, before.run, after.run, week.thresholds);
  const Comparison& comparison = compared->comparison;
  CommitStep step{before.commit.sha, after.commit, describeSpan(after)};
  if (before.steady.heartbeats && after.steady.heartbeats) {
    step.heartbeats = *after.steady.heartbeats - *before.steady.heartbeats;
  }
  step.findings = comparison.regressions.size() + comparison.improvements.size();
  if (!comparison.improvements.empty()) step.largest = comparison.improvements.front();
  if (!comparison.regressions.empty()) step.largest = comparison.regressions.front();
  return step;
}

report::Row describeStep(const Week& week, const CommitStep& step) {
  using namespace report;
  const CommitFacts& commit = step.to;
  // A push may hold several commits, of which only the last is measured.
  const std::string changes = fmt::format("{}/compare/{}...{}", week.webUrl, step.from, commit.sha);
  Text pull;
  if (commit.pullRequest != 0) {
    pull = {link(fmt::format("#{}", commit.pullRequest),
                 fmt::format("{}/pull/{}", week.webUrl, commit.pullRequest))};
  }
  Text effect{"Code was added or removed."};
  if (step.largest) effect = {describeFinding(*step.largest)};
  if (step.findings > 1) effect.emplace_back(fmt::format(" And {} more.", step.findings - 1));
  const char* sign = step.heartbeats < 0 ? "-" : "+";
  return {{code(shortSha(commit.sha), changes), " " + commit.title,
           step.span.empty() ? "" : " (" + step.span + ")"},
          pull,
          {sign + formatCount(std::abs(step.heartbeats))},
          effect};
}

report::Section commitsSection(const Week& week, const std::string& start,
                               const std::vector<HistoryPoint>& points) {
  report::Section section{"The commits that did it"};
  std::vector<CommitStep> steps;
  for (size_t i = points.size(); i > 1 && points[i - 1].commit.sha != start; --i) {
    const HistoryPoint& before = points[i - 2];
    const HistoryPoint& after = points[i - 1];
    if (before.run.thinned || after.run.thinned) break;
    if (before.run.method != after.run.method) {
      section.blocks.emplace_back(report::Paragraph{
          {"The measuring method changed at ", report::code(report::shortSha(after.commit.sha)),
           ", so that commit is not compared with the one before."}});
      continue;
    }
    CommitStep step = commitStepBetween(week, before, after);
    const double total = after.steady.heartbeats.value_or(0);
    // Heartbeats repeat to a part in ten thousand.
    const double least = std::max(week.thresholds.floorFor(total), total * 1e-4);
    if (step.largest || std::abs(step.heartbeats) > least) steps.push_back(std::move(step));
  }
  std::ranges::stable_sort(steps, std::greater(), &CommitStep::weight);
  report::addTable(
      section, report::tableOf({{"Commit"}, {"PR"}, {"Heartbeats", true}, {"What changed"}}, steps,
                               kCommitsShown,
                               [&](const CommitStep& step) { return describeStep(week, step); }));
  return section;
}

report::Section trendSection(std::span<const HistoryPoint> history) {
  const auto recent = history.last(std::min(history.size(), kTrendPoints));
  const auto points = sinceMethodChanged(recent);
  const std::string span = "Last " + report::counted(points.size(), "measured commit");
  report::Table table{{{""}, {span}, {"First", true}, {"Now", true}}};
  for (const MetricRow& row : kMetrics) {
    std::vector<double> values;
    for (const HistoryPoint& point : points) {
      if (const std::optional<double> value = point.steady[row.metric]) {
        values.push_back(*value);
      }
    }
    if (values.size() < 2) continue;
    table.rows.push_back({{std::string(row.totalLabel)},
                          {report::sparkline(values)},
                          {report::formatMetric(row.metric, values.front())},
                          {report::formatMetric(row.metric, values.back())}});
  }
  report::Section section{"Trend"};
  report::addTable(section, table);
  if (points.size() < recent.size()) {
    section.blocks.emplace_back(report::Paragraph{
        {"The trend starts at ", report::code(report::shortSha(points.front().commit.sha)),
         ", because earlier commits were measured by another method."}});
  }
  return section;
}

// The week's times are those of the charts, and not those of the machine that measured its start.
Comparison inSteadySeconds(Comparison comparison, const std::vector<HistoryPoint>& points) {
  const auto start = std::ranges::find_if(points, [&](const HistoryPoint& point) {
    return point.commit.sha == comparison.base->commit;
  });
  if (start == points.end() || points.back().commit.sha != comparison.head->commit ||
      !std::all_of(start + 1, points.end(), [](auto& point) { return point.timesAreLinked; })) {
    return comparison;
  }
  const auto changeIn = [&](Metric metric) {
    return points.back().steady[metric].value_or(0) - start->steady[metric].value_or(0);
  };
  comparison.baseTotals.wallSeconds = start->steady.wallSeconds;
  comparison.baseTotals.longestPathSeconds = start->steady.longestPathSeconds;
  comparison.buildSecondsChange = changeIn(Metric::wallSeconds);
  comparison.pathSecondsChange = changeIn(Metric::longestPathSeconds);
  return comparison;
}

// Where the project stands, under what changed since the week's start if there is one.
report::Document describeEnd(const Week& week, const std::vector<HistoryPoint>& points,
                             const report::Options& options) {
  const WorkTurn turn(week.end, week.start);
  const auto end = week.store.load(week.end);
  report::Document document = report::describeRun(*end, options);
  document.sections.insert(document.sections.begin() + 1,
                           report::adviceSection(end->run.advice, kAdviceShown));
  if (week.start) {
    const auto compared = turn.compare(week.store, *week.start, week.end, week.thresholds);
    const report::Document change =
        report::describeComparison(inSteadySeconds(compared->comparison, points), options);
    document.title = change.title + " since last week";
    document.sections.front() = change.sections.front();
  }
  return document;
}

}  // namespace

report::Document describeWeek(const Week& week, report::Options options) {
  constexpr size_t kRowsShown = 10;
  options.maxRows = kRowsShown;
  options.fixCommand.clear();
  options.baseLabel = "last week's";
  const std::vector<HistoryPoint> points = historyUntilEnd(week);
  report::Document document = describeEnd(week, points, options);
  std::vector<report::Section>& sections = document.sections;
  sections.insert(sections.begin() + 1, trendSection(points));
  if (week.start) {
    sections.insert(sections.begin() + 1, commitsSection(week, week.start->commit, points));
  }
  std::erase_if(sections, [](const report::Section& section) { return section.blocks.empty(); });
  return document;
}

}  // namespace benchwarmer::bot
