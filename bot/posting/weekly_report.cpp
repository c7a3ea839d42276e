#include "bot/posting/weekly_report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "analysis/report/tables.hpp"
#include "analysis/report/units.hpp"

namespace benchwarmer::bot {
namespace {

constexpr size_t kMaxCommitsCompared = 1'000;
constexpr size_t kCommitsShown = 10;
constexpr size_t kTrendPoints = 30;

// From one measured commit to the next.
struct CommitStep {
  std::string from;
  CommitFacts to;
  double heartbeats = 0;
  std::optional<Finding> largest;
  size_t findings = 0;

  std::pair<bool, double> weight() const { return {largest.has_value(), std::abs(heartbeats)}; }
};

// The history up to the week's end, which later pushes may have passed.
std::vector<HistoryPoint> historyUntilEnd(const Week& week) {
  std::vector<HistoryPoint> points = week.store.history(week.repository, kMaxCommitsCompared);
  const auto end = std::ranges::find_if(
      points, [&](const HistoryPoint& point) { return point.commit.sha == week.end.run.commit; });
  if (end != points.end()) points.erase(end + 1, points.end());
  return points;
}

CommitStep stepBetween(const Week& week, const HistoryPoint& before, const HistoryPoint& after) {
  const auto base = week.store.load(before.run);
  const auto head = week.store.load(after.run);
  const Comparison comparison = compareRuns(base->run, head->run, head->evidence, week.thresholds);
  CommitStep step{before.commit.sha, after.commit};
  if (before.run.totals.heartbeats && after.run.totals.heartbeats) {
    step.heartbeats = *after.run.totals.heartbeats - *before.run.totals.heartbeats;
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
  return {{code(shortSha(commit.sha), changes), " " + commit.title},
          pull,
          {sign + formatCount(std::abs(step.heartbeats))},
          effect};
}

report::Section commitsSection(const Week& week, const std::vector<HistoryPoint>& points) {
  std::vector<CommitStep> steps;
  for (size_t i = points.size(); i > 1 && points[i - 1].commit.sha != week.start->commit; --i) {
    CommitStep step = stepBetween(week, points[i - 2], points[i - 1]);
    // Heartbeats repeat to a part in ten thousand.
    const double noise = points[i - 1].run.totals.heartbeats.value_or(0) * 1e-4;
    if (step.largest || std::abs(step.heartbeats) > std::max(week.thresholds.heartbeats, noise)) {
      steps.push_back(std::move(step));
    }
  }
  std::ranges::stable_sort(steps, std::greater(), &CommitStep::weight);
  report::Section section{"The commits that did it"};
  report::addTable(
      section, report::tableOf({{"Commit"}, {"PR"}, {"Heartbeats", true}, {"What changed"}}, steps,
                               kCommitsShown,
                               [&](const CommitStep& step) { return describeStep(week, step); }));
  return section;
}

report::Section trendSection(const std::vector<HistoryPoint>& points) {
  const size_t first = points.size() - std::min(points.size(), kTrendPoints);
  const std::string span = "Last " + report::counted(points.size() - first, "measured commit");
  report::Table table{{{""}, {span}, {"First", true}, {"Now", true}}};
  const auto add = [&](const char* title, Metric metric, std::optional<double> Totals::*total) {
    std::vector<double> values;
    for (size_t i = first; i < points.size(); ++i) {
      if (const std::optional<double> value = points[i].run.totals.*total) values.push_back(*value);
    }
    if (values.size() < 2) return;
    table.rows.push_back({{title},
                          {report::sparkline(values)},
                          {report::formatMetric(metric, values.front())},
                          {report::formatMetric(metric, values.back())}});
  };
  add("Heartbeats", Metric::heartbeats, &Totals::heartbeats);
  add("Build time (sum of modules)", Metric::wallSeconds, &Totals::wallSeconds);
  add("Longest build path", Metric::wallSeconds, &Totals::longestPathSeconds);
  add("Peak memory", Metric::peakMemoryBytes, &Totals::peakMemoryBytes);
  report::Section section{"Trend"};
  report::addTable(section, table);
  return section;
}

}  // namespace

report::Document describeWeek(const Week& week, report::Options options) {
  constexpr size_t kRowsShown = 10;
  options.maxRows = kRowsShown;
  options.baseLabel = "last week's";
  const std::vector<HistoryPoint> points = historyUntilEnd(week);
  report::Document document = report::describeRun(week.end, options);
  std::vector<report::Section>& sections = document.sections;
  sections.insert(sections.begin() + 1, trendSection(points));
  if (week.start != nullptr) {
    const report::Document change = report::describeComparison(
        compareRuns(*week.start, week.end.run, week.end.evidence, week.thresholds), options);
    document.title = change.title + " since last week";
    sections.front() = change.sections.front();
    sections.insert(sections.begin() + 1, commitsSection(week, points));
  }
  std::erase_if(sections, [](const report::Section& section) { return section.blocks.empty(); });
  return document;
}

}  // namespace benchwarmer::bot
