#include "runner/cli/project_trend.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <string_view>

#include "analysis/support/error.hpp"
#include "analysis/support/text.hpp"
#include "runner/cli/project_history.hpp"
#include "runner/experiments/metric_series.hpp"
#include "runner/project/git.hpp"
#include "storage/runs/run_summary.hpp"
#include "storage/runs/steady_history.hpp"

namespace benchwarmer {
namespace {

std::optional<Artifact> artifactIfKept(const TrendPoint& point, const GlobalOptions& global) try {
  return findProjectRun(global, std::to_string(point.id.run));
} catch (const InputError&) {
  return std::nullopt;
}

}  // namespace

void sortByCommit(std::vector<TrendPoint>& points) {
  std::map<std::string, size_t, std::less<>> placeOfCommit;
  for (const TrendPoint& point : points) {
    if (isCommitSha(point.commit)) placeOfCommit[point.commit] = 0;
  }
  if (placeOfCommit.size() < 2) return;
  std::vector<std::string> listing{"rev-list", "--date-order", "--reverse", "--ignore-missing"};
  for (const auto& entry : placeOfCommit) listing.push_back(entry.first);
  const std::string commits = tryGit(".", listing).value_or("");
  size_t place = 0;
  for (const std::string_view commit : splitLines(commits)) {
    const auto found = placeOfCommit.find(commit);
    if (found != placeOfCommit.end()) found->second = ++place;
  }
  std::map<int64_t, size_t> placeOfRun;
  place = 0;
  for (const TrendPoint& point : points) {
    if (const size_t known = placeOfCommit[point.commit]; known != 0) place = known;
    placeOfRun[point.id.run] = place;
  }
  std::ranges::stable_sort(points, {},
                           [&](const TrendPoint& one) { return placeOfRun[one.id.run]; });
}

std::vector<double> steadyValuesOf(const std::vector<TrendPoint>& points, const std::string& metric,
                                   const GlobalOptions& global) {
  std::vector<double> values;
  values.reserve(points.size());
  for (const TrendPoint& point : points) values.push_back(point.median);
  const auto* row = std::ranges::find(
      kMetrics, metric, [](const MetricRow& one) { return totalSeriesNameOf(one.metric); });
  if (row == kMetrics.end() || row->unit == MetricUnit::bytes) return values;

  std::vector<HistoryPoint> history;
  StepTable::ByRun steps;
  std::optional<Artifact> before;
  for (const TrendPoint& point : points) {
    // Several runs may be of one commit, so here a run's id stands for it.
    HistoryPoint next{{toString(point.id)}, {.id = point.id.run, .uploadedAt = point.id.run}};
    std::optional<Artifact> artifact = artifactIfKept(point, global);
    if (artifact) readSummary(json::Document(summarise(*artifact, 0)).root(), next.run);
    if (artifact && before) {
      steps[point.id.run] = {stepBetween(before->run, *artifact), history.back().commit.sha};
    }
    next.run.totals[row->metric] = point.median;
    history.push_back(std::move(next));
    before = std::move(artifact);
  }
  makeSteady(history, steps);
  for (size_t i = 0; i < values.size(); ++i) {
    values[i] = history[i].steady[row->metric].value_or(values[i]);
  }
  return values;
}

}  // namespace benchwarmer
