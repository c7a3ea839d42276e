#include "analysis/lean/condense.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <string>
#include <tuple>
#include <vector>

namespace benchwarmer::lean {
namespace {

constexpr size_t kMostStepsKept = 2000;
constexpr size_t kMostCountsKept = 2000;

// What an item must pass to be among the `most` largest.
double barAmong(std::vector<double> sizes, size_t most) {
  if (sizes.size() <= most) return 0;
  const auto firstOut = sizes.begin() + static_cast<ptrdiff_t>(most);
  std::ranges::nth_element(sizes, firstOut, std::greater());
  return *firstOut;
}

void keepDearestSteps(std::vector<Breakdown>& side) {
  std::vector<double> costs;
  for (const Breakdown& breakdown : side) {
    for (const TracedStep& step : breakdown.steps) costs.push_back(step.cost);
  }
  const double bar = barAmong(std::move(costs), kMostStepsKept);
  for (Breakdown& breakdown : side) {
    std::erase_if(breakdown.steps, [&](const TracedStep& step) { return step.cost <= bar; });
  }
}

void keepTellingCounts(DeepTrace& trace, const IsEdited& isEdited) {
  constexpr double kAboveAnyCount = 1e13;
  using Key = std::tuple<std::string, ConstantRole, std::string>;
  std::map<Key, double> worth;
  for (const auto* side : {&trace.base, &trace.head}) {
    for (const Breakdown& breakdown : *side) {
      for (const ConstantCount& constant : breakdown.constants) {
        worth[{breakdown.declaration, constant.role, constant.name}] +=
            side == &trace.head ? constant.count : -constant.count;
      }
    }
  }
  std::vector<double> sizes;
  sizes.reserve(worth.size());
  for (auto& [key, size] : worth) {
    size = std::abs(size) + (isEdited({std::get<1>(key), std::get<2>(key)}) ? kAboveAnyCount : 0);
    sizes.push_back(size);
  }
  const double bar = barAmong(std::move(sizes), kMostCountsKept);
  for (auto* side : {&trace.base, &trace.head}) {
    for (Breakdown& breakdown : *side) {
      std::erase_if(breakdown.constants, [&](const ConstantCount& constant) {
        return worth.at({breakdown.declaration, constant.role, constant.name}) <= bar;
      });
    }
  }
}

}  // namespace

void condense(DeepTrace& trace, const IsEdited& isEdited) {
  keepDearestSteps(trace.base);
  keepDearestSteps(trace.head);
  keepTellingCounts(trace, isEdited);
}

}  // namespace benchwarmer::lean
