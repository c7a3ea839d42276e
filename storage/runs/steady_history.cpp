#include "storage/runs/steady_history.hpp"

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace benchwarmer {
namespace {

struct LinkedPoint {
  HistoryPoint* point;
  const HistoryStep* step;  // From the point before.
  const StoredRun* first;   // Of its commit, so that measuring it again moves no level.
};

std::optional<double> numberNamed(const std::map<std::string, double>& numbers,
                                  const std::string& name) {
  const auto found = numbers.find(name);
  return found == numbers.end() ? std::nullopt : std::optional(found->second);
}

void steadyTimes(const std::vector<LinkedPoint>& line, Metric metric) {
  std::vector<TimeReading> readings;
  readings.reserve(line.size());
  for (size_t i = 0; i < line.size(); ++i) {
    const std::optional<double> growth = line[i].step->growth[metric];
    const bool isLinked = growth || (i + 1 < line.size() && line[i + 1].step->growth[metric]);
    const StoredRun& run = isLinked ? *line[i].first : line[i].point->run;
    readings.push_back({run.totals[metric], growth, uploadMomentOf(run)});
  }
  size_t index = 0;
  for (const auto& level : steadyLevels(readings)) line[index++].point->steady[metric] = level;
}

void steadyBenchmarks(const std::vector<LinkedPoint>& line) {
  std::map<std::string, std::vector<size_t>> placesByName;
  for (size_t i = 0; i < line.size(); ++i) {
    for (const auto& entry : line[i].point->run.benchmarkSeconds) {
      placesByName[entry.first].push_back(i);
    }
  }
  for (const auto& [name, places] : placesByName) {
    std::vector<TimeReading> readings;
    readings.reserve(places.size());
    for (const size_t place : places) {
      const auto& [point, step, first] = line[place];
      readings.push_back({point->run.benchmarkSeconds.at(name),
                          numberNamed(step->benchmarkGrowth, name), uploadMomentOf(point->run)});
    }
    size_t index = 0;
    for (const auto& level : steadyLevels(readings)) {
      line[places[index++]].point->steadyBenchmarkSeconds[name] = level.value_or(0);
    }
  }
}

// A module that lacks heartbeats counts with its last ones, or else with the first that it gets.
void countUncounted(const std::vector<LinkedPoint>& line) {
  std::map<std::string, double> nearest;
  for (const LinkedPoint& linked : line) {
    nearest.insert(linked.step->oneSidedHeartbeats.begin(), linked.step->oneSidedHeartbeats.end());
  }
  for (const auto& [point, step, first] : line) {
    for (const auto& [module, heartbeats] : step->oneSidedHeartbeats) nearest[module] = heartbeats;
    for (const std::string& module : point->run.uncountedModules) {
      point->steady.heartbeats =
          point->steady.heartbeats.value_or(0) + numberNamed(nearest, module).value_or(0);
    }
  }
}

}  // namespace

double uploadMomentOf(const StoredRun& run) {
  return static_cast<double>(run.uploadedAt * 1'000'000 + run.uploadMicrosecond);
}

void makeSteady(std::vector<HistoryPoint>& points, const StepTable::ByRun& steps,
                const std::vector<StoredRun>& trusted) {
  std::map<std::pair<std::string_view, int>, const StoredRun*> firstRuns;
  for (const StoredRun& run : trusted) {
    if (!run.partial) firstRuns.try_emplace({run.commit, run.method}, &run);
  }
  const HistoryStep none;
  std::vector<LinkedPoint> line;
  for (HistoryPoint& point : points) {
    if (point.run.partial) continue;
    const auto found = steps.find(point.run.id);
    const bool fits = found != steps.end() && !line.empty() &&
                      found->second.base == line.back().point->commit.sha;
    const HistoryStep& step = fits ? found->second : none;
    point.steady = static_cast<const Figures&>(point.run.totals);
    point.timesAreLinked = step.growth.wallSeconds.has_value();
    point.doubt = step.doubt;
    const auto first = firstRuns.find({point.run.commit, point.run.method});
    line.push_back({&point, &step, first == firstRuns.end() ? &point.run : first->second});
  }
  for (const MetricRow& row : kMetrics) {
    if (row.unit == MetricUnit::seconds) steadyTimes(line, row.metric);
  }
  steadyBenchmarks(line);
  countUncounted(line);
}

}  // namespace benchwarmer
