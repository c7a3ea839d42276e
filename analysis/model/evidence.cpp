#include "analysis/model/evidence.hpp"

#include <algorithm>
#include <functional>
#include <utility>

namespace benchwarmer {

bool hasProfile(const Evidence& evidence, std::string_view module) {
  return std::ranges::any_of(evidence.traces, [&](const DeepTrace& trace) {
    return trace.module == module && trace.hasProfile;
  });
}

std::vector<double> baseSecondsOf(const Evidence& evidence, const std::string& benchmark) {
  const auto found = evidence.baseBenchmarkSeconds.find(benchmark);
  return found == evidence.baseBenchmarkSeconds.end() ? std::vector<double>() : found->second;
}

std::vector<ConstantCount> sumOfCounts(const std::vector<const Breakdown*>& breakdowns) {
  std::vector<ConstantCount> sums;
  std::map<std::pair<ConstantRole, std::string_view>, size_t> places;
  for (const Breakdown* breakdown : breakdowns) {
    for (const ConstantCount& constant : breakdown->constants) {
      const auto [place, isNew] = places.try_emplace({constant.role, constant.name}, sums.size());
      if (isNew) sums.push_back({constant.role, constant.name});
      ConstantCount& sum = sums[place->second];
      if (sum.module.empty()) sum.module = constant.module;
      sum.count += constant.count;
      sum.applied += constant.applied;
    }
  }
  std::ranges::stable_sort(sums, std::greater(), &ConstantCount::count);
  return sums;
}

std::map<std::string, double> totalsByDeclaration(const std::vector<Breakdown>& breakdowns) {
  std::map<std::string, double> totals;
  for (const Breakdown& breakdown : breakdowns) {
    for (const auto& [activity, cost] : breakdown.activities) totals[breakdown.declaration] += cost;
  }
  return totals;
}

}  // namespace benchwarmer
