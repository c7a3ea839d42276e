#include "analysis/comparison/history_step.hpp"

#include <algorithm>
#include <cmath>

#include "analysis/comparison/comparison.hpp"
#include "analysis/comparison/moved_modules.hpp"
#include "analysis/statistics/rounds.hpp"
#include "analysis/statistics/summary.hpp"

namespace benchwarmer {
namespace {

std::optional<double> growthBy(std::optional<double> base, double change) {
  constexpr double kRoundingError = 1e-9;
  if (!base || *base <= 0 || *base + change <= 0) return std::nullopt;
  return std::abs(change) < *base * kRoundingError ? 1 : 1 + change / *base;
}

// By the head's module. Pairing again is dear, so it is done only where a module may have moved.
std::map<const Module*, const Module*> movedModulesIn(const Comparison& comparison) {
  std::map<const Module*, const Module*> moved;
  const auto lacks = [&](const Module* ModuleChange::*side) {
    return std::ranges::count(comparison.modules, nullptr, side) > 0;
  };
  if (!lacks(&ModuleChange::base) || !lacks(&ModuleChange::head)) return moved;
  const Module* head = comparison.head->modules.data();
  for (const Module* former : predecessorsOf(PairedRuns(*comparison.base, *comparison.head))) {
    if (former != nullptr && former->name != head->name) moved[head] = former;
    ++head;
  }
  return moved;
}

// A busy machine adds to wall time but hardly to CPU time, so this has a slowness of its own.
double cpuSlownessIn(const Comparison& comparison) {
  std::vector<double> ratios;
  for (const ModuleChange& change : comparison.modules) {
    if (change.edited || change.base == nullptr || change.head == nullptr) continue;
    const double before = change.base->cpuSeconds.value_or(0);
    const double after = change.head->cpuSeconds.value_or(0);
    if (before > 0 && after > 0) ratios.push_back(after / before);
  }
  return ratios.empty() ? 1 : median(ratios);
}

// Returns the change in steady CPU time: a module keeps its ratio of CPU time to wall time.
double noteModuleSteps(const Comparison& comparison, HistoryStep& step) {
  const auto moved = movedModulesIn(comparison);
  const double cpuSlowness = cpuSlownessIn(comparison);
  double cpuChange = 0;
  for (const ModuleChange& change : comparison.modules) {
    if (change.base != nullptr) cpuChange -= change.base->cpuSeconds.value_or(0);
    if (change.head == nullptr) continue;
    const auto move = moved.find(change.head);
    const Module* former = move == moved.end() ? change.base : move->second;
    if (former == nullptr) {
      cpuChange += change.head->cpuSeconds.value_or(0) / cpuSlowness;
      continue;
    }
    const double seconds = former->wallSeconds.value_or(0);
    const double growth = growthBy(seconds, change.steadySeconds - seconds).value_or(1);
    cpuChange += former->cpuSeconds.value_or(0) * growth;
    if (growth != 1 || former != change.base) {
      step.items.push_back({{change.head->name}, {former->name}, growth});
    }
  }
  return cpuChange;
}

void noteOneSidedHeartbeats(const Run& before, const Run& after, HistoryStep& step) {
  for (const Module& head : after.modules) {
    const Module* base = findModule(before, head.name);
    if (base == nullptr || base->heartbeats.has_value() == head.heartbeats.has_value()) continue;
    step.oneSidedHeartbeats[head.name] = head.heartbeats.value_or(base->heartbeats.value_or(0));
  }
}

void noteBenchmarkSteps(const Artifact& after, HistoryStep& step) {
  for (const BenchmarkResult& benchmark : after.run.benchmarks) {
    const std::vector<double> base = baseSecondsOf(after.evidence, benchmark.name);
    if (base.empty() || benchmark.seconds.empty()) continue;
    const Shift shift = judgeBenchmark(base, benchmark.seconds);
    const double best = std::ranges::min(base);
    const bool moved = shift == Shift::rose || shift == Shift::fell;
    if (const auto growth =
            growthBy(best, moved ? std::ranges::min(benchmark.seconds) - best : 0)) {
      step.benchmarkGrowth[benchmark.name] = *growth;
    }
  }
}

}  // namespace

HistoryStep stepBetween(const Run& before, const Artifact& after) {
  // That a commit asks for another Lean than the one that measured it forbids a verdict on the
  // commit, but the two runs' figures still continue each other.
  if (before.unmetToolchain != after.run.unmetToolchain) {
    Run alike = before;
    alike.unmetToolchain = after.run.unmetToolchain;
    HistoryStep step = stepBetween(alike, after);
    if (!alike.unmetToolchain.empty()) step.doubt = "not measured with the Lean that it asks for";
    return step;
  }
  const Comparison comparison = compareRuns(before, after.run, after.evidence);
  HistoryStep step;
  if (!comparison.comparable) return step;
  for (const CodeChange& move : comparison.moved) {
    const std::string& name = move.where.declaration;
    step.items.push_back({{move.where.module, name},
                          {move.movedFrom, move.formerName.empty() ? name : move.formerName}});
  }
  const double cpuChange = noteModuleSteps(comparison, step);
  // Without heartbeats, nothing tells a change from the machine, and times stay as measured.
  if (comparison.costMetric != Metric::heartbeats || !comparison.headTotals.heartbeats) return step;

  const Totals& base = comparison.baseTotals;
  step.growth.wallSeconds = growthBy(base.wallSeconds, comparison.buildSecondsChange);
  step.growth.cpuSeconds = growthBy(base.cpuSeconds, cpuChange);
  step.growth.longestPathSeconds = growthBy(base.longestPathSeconds, comparison.pathSecondsChange);
  noteOneSidedHeartbeats(before, after.run, step);
  const auto glaring = std::ranges::find_if(comparison.suspects, &Suspect::glaring);
  if (isAgainst(after.evidence, before)) {
    noteBenchmarkSteps(after, step);
  } else if (glaring != comparison.suspects.end()) {
    step.doubt = glaring->module + " may have got slower";
  }
  return step;
}

std::vector<std::optional<double>> steadyLevels(std::span<const TimeReading> readings) {
  std::vector<std::optional<double>> levels(readings.size());
  for (size_t first = 0, end = 1; first < readings.size(); first = end++) {
    if (!readings[first].measured) continue;
    size_t anchor = first;
    for (; end < readings.size() && readings[end].measured && readings[end].growth; ++end) {
      if (readings[end].takenAt < readings[anchor].takenAt) anchor = end;
    }
    double level = readings[anchor].measured.value_or(0);
    for (size_t i = anchor; i > first; --i) level /= readings[i].growth.value_or(1);
    for (size_t i = first; i < end; ++i) {
      if (i > first) level *= readings[i].growth.value_or(1);
      levels[i] = level;
    }
  }
  return levels;
}

}  // namespace benchwarmer
