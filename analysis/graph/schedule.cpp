#include "analysis/graph/schedule.hpp"

#include <algorithm>
#include <map>
#include <queue>
#include <set>

#include "analysis/graph/longest_path.hpp"

namespace benchwarmer {
namespace {

// Gives each slot that is not on lane 0 the lowest lane that is free when it starts.
void packLanes(std::vector<ScheduledModule>& slots) {
  std::multimap<double, int> busyUntil;
  std::set<int> idle;
  for (ScheduledModule& slot : slots) {
    if (slot.lane == 0) continue;
    while (!busyUntil.empty() && busyUntil.begin()->first <= slot.start) {
      idle.insert(busyUntil.extract(busyUntil.begin()).mapped());
    }
    slot.lane =
        idle.empty() ? static_cast<int>(busyUntil.size()) + 1 : idle.extract(idle.begin()).value();
    busyUntil.emplace(slot.end, slot.lane);
  }
}

}  // namespace

std::vector<ScheduledModule> buildTimeline(const Run& run) {
  const ImportGraph graph = importGraphOf(run);
  const std::vector<double> seconds = wallSecondsOf(run);
  const std::vector<double> ends = earliestEnds(graph, seconds);
  std::vector<ScheduledModule> slots;
  for (size_t i = 0; i < ends.size(); ++i) {
    slots.push_back({&run.modules[i], earliestStart(graph, i, ends), ends[i], 1});
  }
  // Laid end to end, since a classic run has no edges to put them there.
  double clock = 0;
  for (const PathStep& step : longestPath(run, graph, seconds).steps) {
    const Module* module = findModule(run, step.module);
    slots[module - run.modules.data()] = {module, clock, clock + step.seconds, 0};
    clock += step.seconds;
  }
  std::ranges::stable_sort(slots, {}, &ScheduledModule::start);
  packLanes(slots);
  return slots;
}

double simulateBuildSeconds(const Run& run, int cores) {
  const ImportGraph graph = importGraphOf(run);
  const std::vector<double> seconds = wallSecondsOf(run);
  std::vector<size_t> waitingFor;
  std::queue<size_t> ready;  // First come, first served, as in Lake.
  for (size_t i = 0; i < seconds.size(); ++i) {
    waitingFor.push_back(graph.imports[i].size());
    if (waitingFor[i] == 0) ready.push(i);
  }
  std::multimap<double, size_t> running;
  double clock = 0;
  while (!ready.empty() || !running.empty()) {
    for (; !ready.empty() && std::ssize(running) < std::max(cores, 1); ready.pop()) {
      running.emplace(clock + seconds[ready.front()], ready.front());
    }
    const auto ended = running.extract(running.begin());
    clock = ended.key();
    for (const size_t importer : graph.importers[ended.mapped()]) {
      if (--waitingFor[importer] == 0) ready.push(importer);
    }
  }
  return clock;
}

}  // namespace benchwarmer
