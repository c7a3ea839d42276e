#include "analysis/comparison/causes.hpp"

#include <algorithm>
#include <array>
#include <string>

namespace benchwarmer {
namespace {

using CostsByName = std::map<std::string_view, double>;

CostsByName activitiesOf(const std::vector<const Breakdown*>& breakdowns) {
  CostsByName sums;
  for (const Breakdown* breakdown : breakdowns) {
    for (const auto& [activity, cost] : breakdown->activities) sums[activity] += cost;
  }
  return sums;
}

double sumOfCosts(const CostsByName& costs) {
  double sum = 0;
  for (const auto& [activity, cost] : costs) sum += cost;
  return sum;
}

// Lines move between two commits, so the nth step of a text is set against the base's nth.
const TracedStep* stepThatGrew(const TracedWork& traced, std::string_view activity) {
  using Key = std::pair<std::string_view, std::string_view>;
  std::multimap<Key, double> before;
  for (const Breakdown* breakdown : traced.base) {
    for (const TracedStep& step : breakdown->steps) {
      if (step.activity == activity) before.emplace(Key(step.text, step.goalCase), step.cost);
    }
  }
  const TracedStep* found = nullptr;
  double most = 0;
  for (const Breakdown* breakdown : traced.head) {
    for (const TracedStep& step : breakdown->steps) {
      if (step.activity != activity) continue;
      double growth = step.cost;
      const Key key(step.text, step.goalCase);
      if (const auto same = before.lower_bound(key); same != before.end() && same->first == key) {
        growth -= same->second;
        before.erase(same);
      }
      if (growth <= most) continue;
      most = growth;
      found = &step;
    }
  }
  return found;
}

// Lean times its solvers and does not count their heartbeats, so only a plain winner is named.
std::string solverThatGrew(const DeepTrace& trace) {
  constexpr double kLeastSeconds = 0.02;
  constexpr std::string_view kPrefix = "grind ";
  double total = 0;
  std::pair<double, std::string_view> most;
  for (const auto& [category, seconds] : trace.headCategorySeconds) {
    if (!category.starts_with("grind")) continue;
    const auto before = trace.baseCategorySeconds.find(category);
    const double growth =
        seconds - (before == trace.baseCategorySeconds.end() ? 0 : before->second);
    total += std::max(growth, 0.0);
    if (category.starts_with(kPrefix) && growth > std::max(seconds / 2, most.first)) {
      most = {growth, std::string_view(category).substr(kPrefix.size())};
    }
  }
  return std::string(most.first > std::max(total / 2, kLeastSeconds) ? most.second : "");
}

}  // namespace

Traces::Traces(const PairedRuns& runs, const Evidence& evidence) {
  for (const DeepTrace& trace : evidence.traces) {
    if (trace.base.empty()) continue;
    Sides& sides = traces_[{trace.module, trace.clock}];
    sides.trace = &trace;
    for (const Breakdown& breakdown : trace.base) sides.base[breakdown.declaration] = &breakdown;
    for (const Breakdown& breakdown : trace.head) sides.head[breakdown.declaration] = &breakdown;
  }
  if (!traces_.empty()) edits_ = EditIndex(runs);
}

TracedWork Traces::of(std::string_view module, Clock clock,
                      std::span<const Work* const> works) const {
  const auto found = traces_.find({module, clock});
  if (found == traces_.end()) return {};
  const auto add = [](const Side& side, const Declaration* declaration,
                      std::vector<const Breakdown*>& list) {
    const auto entry = side.find(declaration != nullptr ? std::string_view(declaration->name) : "");
    if (entry != side.end()) list.push_back(entry->second);
  };
  const auto& [trace, base, head] = found->second;
  TracedWork traced{trace};
  for (const Work* work : works) {
    add(base, work != nullptr ? work->base : nullptr, traced.base);
    add(head, work != nullptr ? work->head : nullptr, traced.head);
    if (work == nullptr) continue;
    for (const Declaration* helper : work->baseHelpers) add(base, helper, traced.base);
    for (const Declaration* helper : work->headHelpers) add(head, helper, traced.head);
  }
  return traced;
}

double Traces::headCostOf(std::string_view module, Clock clock,
                          const Declaration& declaration) const {
  return costsOf(module, clock, {&declaration, &declaration}).second;
}

std::pair<double, double> Traces::costsOf(std::string_view module, Clock clock,
                                          const Work& work) const {
  const TracedWork traced = of(module, clock, std::array{&work});
  return {sumOfCosts(activitiesOf(traced.base)), sumOfCosts(activitiesOf(traced.head))};
}

std::vector<Cause> activitiesThatGrew(const TracedWork& traced, const std::string& path) {
  constexpr size_t kMostCauses = 3;
  constexpr double kLeastShare = 0.1;
  CostsByName base = activitiesOf(traced.base);
  CostsByName growth = activitiesOf(traced.head);
  for (auto& [activity, cost] : growth) cost = std::max(cost - base[activity], 0.0);
  const double total = sumOfCosts(growth);
  std::vector<Cause> causes;
  for (const auto& [activity, cost] : growth) {
    if (cost > 0) causes.push_back({.activity = std::string(activity), .share = cost / total});
  }
  std::ranges::stable_sort(causes, std::greater(), &Cause::share);
  while (causes.size() > kMostCauses || (causes.size() > 1 && causes.back().share < kLeastShare)) {
    causes.pop_back();
  }
  for (Cause& cause : causes) {
    if (cause.activity == "grind") cause.solver = solverThatGrew(*traced.trace);
    const TracedStep* step = stepThatGrew(traced, cause.activity);
    if (step == nullptr || step->text.empty()) continue;
    cause.step = {path, step->firstLine, step->lastLine};
    cause.stepText = step->text;
    cause.goalCase = step->goalCase;
  }
  return causes;
}

}  // namespace benchwarmer
