#include "analysis/comparison/steady_seconds.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "analysis/comparison/moved_modules.hpp"

namespace benchwarmer {
namespace {

double workingSecondsOf(const Module& module) {
  return module.wallSeconds.value_or(0) * workingShareOf(module);
}

// The base's pace is steady, but says little of a module that has more than doubled.
double secondsOfHeartbeats(const ModuleChange& pair, const Machines& machines) {
  constexpr double kJitter = 0.001;
  const double before = pair.base->heartbeats.value_or(0);
  const double after = pair.head->heartbeats.value_or(0);
  if (std::abs(after - before) <= std::max(before * kJitter, 1.0)) return 0;
  return (after - before) * (after > 2 * before
                                 ? workingSecondsOf(*pair.head) / machines.slowness / after
                                 : workingSecondsOf(*pair.base) / before);
}

// By what share the step's inputs grew: in heartbeats if they have them, else in steady seconds.
double growthOfInputs(const PairedRuns& runs, size_t step, const std::vector<double>& steady,
                      const std::vector<const Module*>& predecessors) {
  double before = 0;
  double after = 0;
  for (const ImportGraph::Edge& edge : runs.graph.imports[step]) {
    const std::optional<double> heartbeats = runs.head.modules[edge.module].heartbeats;
    after += heartbeats.value_or(steady[edge.module]);
    const Module* input = predecessors[edge.module];
    if (input == nullptr) continue;
    before += (heartbeats ? input->heartbeats : input->wallSeconds).value_or(0);
  }
  return relativeChange(before, after);
}

// Compiling C and linking have no heartbeats, so their own time must do. It is believed only as
// far as what they work on has changed too.
double secondsOfBlindStep(const ModuleChange& pair, const Machines& machines, double growth) {
  const double before = pair.base->wallSeconds.value_or(0);
  if (before == 0 || pair.head->wallSeconds == before) return 0;
  const double change = std::clamp(pair.head->wallSeconds.value_or(0) / machines.slowness - before,
                                   std::min(before * growth, 0.0), std::max(before * growth, 0.0));
  return std::abs(change) >= before * kLeastUsageShare ? change : 0;
}

double foundFor(const std::map<std::string_view, double>& seconds, const Module& module) {
  const auto found = seconds.find(module.name);
  return found == seconds.end() ? 0 : found->second;
}

}  // namespace

std::vector<double> steadySecondsOf(const PairedRuns& runs, const Machines& machines,
                                    const Findings& findings) {
  std::vector<double> steady(runs.head.modules.size());
  const std::vector<const Module*> predecessors = predecessorsOf(runs);
  for (const size_t index : runs.graph.order) {
    const Module& head = runs.head.modules[index];
    const Module* base = predecessors[index];
    if (base == nullptr) {
      steady[index] = head.wallSeconds.value_or(0) / machines.slowness;
      continue;
    }
    double change = foundFor(findings.secondsOfImports, head);
    if (findings.secondsBelieved.contains(head.name) || !runs.inHeartbeats) {
      change = foundFor(findings.secondsBelieved, head);
    } else if (base->heartbeats && head.heartbeats) {
      change += secondsOfHeartbeats({base, &head}, machines);
    } else if (head.kind != StepKind::lean) {
      change = secondsOfBlindStep({base, &head}, machines,
                                  growthOfInputs(runs, index, steady, predecessors));
    }
    steady[index] = std::max(base->wallSeconds.value_or(0) + change, 0.0);
  }
  return steady;
}

void addSteadyTotals(const PairedRuns& runs, const std::vector<double>& seconds,
                     const PathStep& byImports, Comparison& comparison) {
  const std::vector<double> before = wallSecondsOf(runs.base);
  comparison.buildSecondsChange = std::accumulate(seconds.begin(), seconds.end(), 0.0) -
                                  std::accumulate(before.begin(), before.end(), 0.0);
  comparison.steadyPath = longestPath(runs.head, runs.graph, seconds);
  if (comparison.steadyPath.steps.empty() || comparison.basePath.steps.empty()) return;
  comparison.pathSecondsChange = comparison.steadyPath.seconds - comparison.basePath.seconds;

  const double direction = comparison.pathSecondsChange < 0 ? -1 : 1;
  PathStep largest;
  if (byImports.seconds * direction > 0) largest = {byImports.module, std::abs(byImports.seconds)};
  for (const PathStep& step : (direction < 0 ? comparison.basePath : comparison.steadyPath).steps) {
    const ModulePair* pair = runs.find(step.module);
    if (pair == nullptr) continue;
    const double change = (pair->head != nullptr ? seconds[runs.headIndexOf(*pair)] : 0) -
                          (pair->base != nullptr ? pair->base->wallSeconds.value_or(0) : 0);
    // Modules that load the same new import grow alike, and the first of them has the import.
    if (change * direction > largest.seconds * 1.1) largest = {step.module, change * direction};
  }
  comparison.pathChangedAt = largest.module;
  // A classic run's path was picked by noisy times, so a different pick alone means nothing.
  if (!runs.inHeartbeats && largest.module.empty()) comparison.pathSecondsChange = 0;
}

}  // namespace benchwarmer
