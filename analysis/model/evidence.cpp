#include "analysis/model/evidence.hpp"

#include <algorithm>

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

std::map<std::string, double> totalsByDeclaration(const std::vector<Breakdown>& breakdowns) {
  std::map<std::string, double> totals;
  for (const Breakdown& breakdown : breakdowns) {
    for (const auto& [activity, cost] : breakdown.activities) totals[breakdown.declaration] += cost;
  }
  return totals;
}

}  // namespace benchwarmer
