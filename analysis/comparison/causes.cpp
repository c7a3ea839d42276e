#include "analysis/comparison/causes.hpp"

#include <algorithm>
#include <array>
#include <string>

namespace benchwarmer {
namespace {

template <typename Costs>
double sumOfCosts(const Costs& costs) {
  double sum = 0;
  for (const auto& [activity, cost] : costs) sum += cost;
  return sum;
}

}  // namespace

Traces::Traces(const Evidence& evidence) {
  for (const DeepTrace& trace : evidence.traces) {
    if (trace.base.empty()) continue;
    auto& [base, head] = traces_[{trace.module, trace.clock}];
    for (const Breakdown& breakdown : trace.base) base[breakdown.declaration] = &breakdown;
    for (const Breakdown& breakdown : trace.head) head[breakdown.declaration] = &breakdown;
  }
}

std::pair<Traces::Activities, Traces::Activities> Traces::activitiesOf(
    std::string_view module, Clock clock, std::span<const Work* const> works) const {
  std::pair<Activities, Activities> sums;
  const auto trace = traces_.find({module, clock});
  if (trace == traces_.end()) return sums;
  const auto add = [](const Side& side, const Declaration* declaration, Activities& sum) {
    const auto found = side.find(declaration != nullptr ? std::string_view(declaration->name) : "");
    if (found == side.end()) return;
    for (const auto& [activity, cost] : found->second->activities) sum[activity] += cost;
  };
  const auto& [base, head] = trace->second;
  for (const Work* work : works) {
    add(base, work != nullptr ? work->base : nullptr, sums.first);
    add(head, work != nullptr ? work->head : nullptr, sums.second);
    if (work == nullptr) continue;
    for (const Declaration* helper : work->baseHelpers) add(base, helper, sums.first);
    for (const Declaration* helper : work->headHelpers) add(head, helper, sums.second);
  }
  return sums;
}

double Traces::headCostOf(std::string_view module, Clock clock,
                          const Declaration& declaration) const {
  return costsOf(module, clock, {&declaration, &declaration}).second;
}

std::pair<double, double> Traces::costsOf(std::string_view module, Clock clock,
                                          const Work& work) const {
  const auto [base, head] = activitiesOf(module, clock, std::array{&work});
  return {sumOfCosts(base), sumOfCosts(head)};
}

std::vector<Cause> Traces::causesOf(std::string_view module, Clock clock,
                                    std::span<const Work* const> works) const {
  constexpr size_t kMostCauses = 3;
  constexpr double kLeastShare = 0.1;
  auto [base, growth] = activitiesOf(module, clock, works);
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
  return causes;
}

}  // namespace benchwarmer
