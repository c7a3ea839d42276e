#include <algorithm>
#include <cmath>

#include "analysis/comparison/judges.hpp"
#include "analysis/statistics/summary.hpp"

namespace benchwarmer {
namespace {

// One module's time varies by a third between two runs of the same code on an idle machine.
constexpr double kLeastFactor = 1.75;
constexpr double kLeastSeconds = 1;
constexpr size_t kLeastModulesForSpeed = 5;

bool isTimed(const ModulePair& pair) {
  return pair.base && pair.head && pair.base->wallSeconds && pair.head->wallSeconds;
}

double medianTimeRatio(const std::vector<ModulePair>& pairs) {
  std::vector<double> ratios;
  for (const ModulePair& pair : pairs) {
    if (isTimed(pair) && *pair.base->wallSeconds > 0) {
      ratios.push_back(*pair.head->wallSeconds / *pair.base->wallSeconds);
    }
  }
  return ratios.size() < kLeastModulesForSpeed ? 1 : median(ratios);
}

// Lake prints 1.96 s as "1.0s", and from ten seconds on drops the fraction.
double mostThatItMayBe(double printed) {
  return printed >= 1 && printed == std::floor(printed) ? printed + 1 : printed;
}

// The change must stand out both as measured and with the machines' difference taken out.
bool standsOut(double base, double head, double machineSpeed) {
  const auto exceeds = [](double slow, double quick, double allowance) {
    const double most = mostThatItMayBe(quick) * std::max(allowance, 1.0);
    return slow >= most * kLeastFactor && slow - most >= kLeastSeconds;
  };
  return exceeds(head, base, machineSpeed) || exceeds(base, head, 1 / machineSpeed);
}

}  // namespace

void judgeSingleTimes(const PairedRuns& runs, Findings& findings) {
  const double machineSpeed = medianTimeRatio(runs.pairs);
  for (const ModulePair& pair : runs.pairs) {
    if (!isTimed(pair)) continue;
    Finding finding{.scope = Finding::Scope::module,
                    .where = locate(*pair.head),
                    .metric = Metric::wallSeconds,
                    .base = *pair.base->wallSeconds,
                    .head = *pair.head->wallSeconds};
    if (!standsOut(finding.base, finding.head, machineSpeed)) continue;
    const double change = finding.head - finding.base;
    const auto consider = [&](const Declaration& declaration, double growth) {
      const double share = std::min(growth / change, 1.0);
      if (share <= (finding.causes.empty() ? 0.25 : finding.causes.front().share)) return;
      finding.causes = {{.constant = declaration.name, .share = share}};
    };
    for (const AddedDeclaration& added : pair.added) {
      consider(*added.declaration, added.declaration->seconds.value_or(0));
    }
    for (const Work& kept : pair.kept) {
      consider(*kept.head, kept.head->seconds.value_or(0) - kept.base->seconds.value_or(0));
    }
    findings.secondsBelieved[pair.name()] = change;
    findings.matter.push_back(std::move(finding));
  }
}

}  // namespace benchwarmer
