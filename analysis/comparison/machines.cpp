#include "analysis/comparison/machines.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "analysis/statistics/summary.hpp"

namespace benchwarmer {
namespace {

constexpr size_t kLeastPeers = 3;

bool grewAlike(const ModulePair& pair, Metric metric, double share, double amount) {
  const double before = (*pair.base)[metric].value_or(0);
  return std::abs((*pair.head)[metric].value_or(0) - before) <= std::max(before * share, amount);
}

// New imports anywhere upstream show in memory.
bool isPeer(const ModulePair& pair) {
  return wasMeasuredAgain(pair) && !pair.edited && pair.base->heartbeats && pair.head->heartbeats &&
         grewAlike(pair, Metric::heartbeats, 0.02, 10) &&
         grewAlike(pair, Metric::peakMemoryBytes, kLeastUsageShare, 0);
}

template <typename Figure>
std::vector<double> logRatios(const std::vector<const ModulePair*>& pairs, Figure figure) {
  std::vector<double> ratios;
  for (const ModulePair* pair : pairs) {
    const double before = figure(*pair->base);
    const double after = figure(*pair->head);
    if (before > 0 && after > 0) ratios.push_back(std::log(after / before));
  }
  return ratios;
}

// As when a macro that they all use has begun to wait. Then they say nothing of the machine.
bool allSlowedDown(const std::vector<const ModulePair*>& peers) {
  constexpr double kBeyondNoise = 2;
  std::vector<double> growths;
  for (const ModulePair* peer : peers) {
    if (const std::optional<double> growth = growthAgainstStartup(*peer)) {
      growths.push_back(*growth);
    }
  }
  return !growths.empty() && median(growths) > kBeyondNoise;
}

double initialisationSeconds(const Module& module) {
  const auto found = module.categorySeconds.find("initialization");
  return found == module.categorySeconds.end() ? 0 : found->second;
}

}  // namespace

Machines::Machines(const PairedRuns& runs) {
  std::vector<const ModulePair*> peers;
  std::vector<const ModulePair*> loadedAlike;
  std::vector<const ModulePair*> rebuilt;
  for (const ModulePair& pair : runs.pairs) {
    if (!wasMeasuredAgain(pair)) continue;
    rebuilt.push_back(&pair);
    if (isPeer(pair)) peers.push_back(&pair);
    if (grewAlike(pair, Metric::peakMemoryBytes, kLeastUsageShare, 0)) loadedAlike.push_back(&pair);
  }
  if (allSlowedDown(peers)) peers.clear();
  for (const Metric metric : {Metric::wallSeconds, Metric::cpuSeconds}) {
    const std::vector<double> ratios =
        logRatios(peers, [&](const Module& module) { return module[metric].value_or(0); });
    if (ratios.size() < kLeastPeers) continue;
    ratio[metric] = std::exp(median(ratios));
    scatter[metric] = std::exp(3 * robustDeviation(ratios));
  }
  std::vector<double> starts = logRatios(loadedAlike, startupSeconds);
  if (starts.empty()) starts = logRatios(rebuilt, initialisationSeconds);
  slowness = ratio.wallSeconds.value_or(starts.empty() ? 1 : std::exp(median(starts)));
}

std::optional<double> growthAgainstStartup(const ModulePair& pair) {
  if (startupSeconds(*pair.base) == 0 || startupSeconds(*pair.head) == 0) return std::nullopt;
  return (1 - workingShareOf(*pair.base)) / (1 - workingShareOf(*pair.head));
}

}  // namespace benchwarmer
