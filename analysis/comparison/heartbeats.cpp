#include <algorithm>
#include <cmath>
#include <map>

#include "analysis/comparison/changes.hpp"
#include "analysis/comparison/judges.hpp"
#include "analysis/comparison/regrouping.hpp"

namespace benchwarmer {
namespace {

// Lean builds a matcher or an auxiliary lemma once, at the cost of whichever declaration needs it
// first. Reordering moves that cost, so a rise and a fall of the same size in one module cancel.
void dropShiftedCosts(std::vector<WorkChange>& changes) {
  constexpr double kTolerance = 0.02;
  std::multimap<double, WorkChange*> falls;
  for (WorkChange& change : changes) {
    if (change.matters && change.head < change.base) {
      falls.emplace(change.base - change.head, &change);
    }
  }
  for (WorkChange& rise : changes) {
    if (!rise.matters || rise.head < rise.base) continue;
    const auto fall = falls.lower_bound((rise.head - rise.base) * (1 - kTolerance));
    if (fall == falls.end() || fall->first > (rise.head - rise.base) * (1 + kTolerance)) continue;
    rise.pair = fall->second->pair = nullptr;
    falls.erase(fall);
  }
  std::erase_if(changes, [](const WorkChange& change) { return change.pair == nullptr; });
}

std::vector<WorkChange> changesIn(const ModulePair& pair, const Thresholds& thresholds) {
  std::vector<WorkChange> changes;
  const auto add = [&](const CostChange& cost, const Work* work) {
    // An unrelated edit moves a neighbour by a few parts in a thousand.
    if (std::abs(cost.ofSameWork()) <= cost.base * thresholds.relative / 4) return;
    changes.push_back({cost, &pair, work, cost.passes(thresholds)});
  };
  for (const Work& work : pair.kept) add(heartbeatsOf(work), &work);
  if (pair.base != nullptr) add(remainderOf(pair), nullptr);
  if (pair.edited) dropShiftedCosts(changes);
  return changes;
}

// Whether changes in `direction` that are each too small do matter together, net of the rest.
bool addUp(const std::vector<WorkChange>& changes, double direction, const Thresholds& thresholds) {
  constexpr int kEnoughToRuleOutChance = 10;
  constexpr double kLeastMeanOfFloor = 0.05;
  constexpr double kFloorsHoweverThin = 10;
  CostChange sum;
  int count = 0;
  double against = 0;
  for (const WorkChange& change : changes) {
    if (change.ofSameWork() * direction < 0) {
      against += std::abs(change.ofSameWork());
    } else if (!change.matters) {
      sum += change;
      ++count;
    }
  }
  const double floor = thresholds.floorFor(0);
  const double net = std::abs(sum.ofSameWork()) - against;
  const double least = std::clamp(count * kLeastMeanOfFloor, 1.0, kFloorsHoweverThin) * floor;
  return count > 1 && net >= least && net > 3 * against &&
         (count >= kEnoughToRuleOutChance || net >= sum.base * thresholds.relative);
}

// A thin change in many proofs can be a large one in some module, which is what a gate must see.
double largestModuleChange(const std::vector<WorkChange>& changes, const Thresholds& thresholds) {
  std::map<const ModulePair*, CostChange> modules;
  for (const WorkChange& change : changes) modules[change.pair] += change;
  double largest = 0;
  for (const auto& [pair, sum] : modules) {
    if (sum.passes(thresholds)) largest = std::max(largest, sum.ofSameWork() / sum.base);
  }
  return largest;
}

struct HeartbeatJudge {
  const PairedRuns& runs;
  const Traces& traces;
  const Thresholds& thresholds;
  Findings& findings;
  std::vector<WorkChange> lesser;
  std::vector<GroupedChanges> groups;

  void report(std::vector<WorkChange> changes) {
    if (changes.empty()) return;
    const double largest = changes.size() > 1 ? largestModuleChange(changes, thresholds) : 0;
    Finding finding = findingOf(runs, traces, Metric::heartbeats, changes);
    finding.largestPartChange = std::max(finding.largestPartChange, largest);
    groups.push_back({std::move(finding), std::move(changes)});
  }

  // Each edit is a cause of its own. Untouched work that the same edits reach shares one.
  void judge(const std::vector<WorkChange>& group, double direction) {
    const bool smallOnesCount = addUp(group, direction, thresholds);
    std::vector<WorkChange> shared;
    for (const WorkChange& change : group) {
      if (change.ofSameWork() * direction < 0) continue;
      if (change.matters && !change.isUntouched()) {
        report({change});
      } else if (change.matters || smallOnesCount) {
        shared.push_back(change);
      } else if (direction > 0) {
        lesser.push_back(change);
      }
    }
    report(std::move(shared));
  }

  void listLesserRises() {
    constexpr size_t kMostListed = 100;
    const Thresholds lower{thresholds.relative, thresholds.floorFor(0) / 10};
    std::erase_if(lesser, [&](const WorkChange& change) { return !change.passes(lower); });
    std::ranges::stable_sort(lesser, std::greater(), &CostChange::ofSameWork);
    lesser.resize(std::min(lesser.size(), kMostListed));
    for (const WorkChange& change : lesser) {
      findings.lesserRises.push_back(findingOf(runs, traces, Metric::heartbeats, {change}));
    }
  }
};

}  // namespace

void judgeHeartbeats(const PairedRuns& runs, const Traces& traces, const Thresholds& thresholds,
                     Findings& findings) {
  std::vector<WorkChange> untouched;
  std::vector<WorkChange> edited;
  for (const ModulePair& pair : runs.pairs) {
    if (pair.sameCosts || pair.head == nullptr || !pair.head->heartbeats) continue;
    if (pair.base != nullptr && !pair.base->heartbeats) continue;
    for (const WorkChange& change : changesIn(pair, thresholds)) {
      (change.isUntouched() ? untouched : edited).push_back(change);
    }
  }
  HeartbeatJudge judge{runs, traces, thresholds, findings};
  for (const double direction : {1.0, -1.0}) {
    judge.judge(edited, direction);
    for (const auto& group : groupByEdits(runs, untouched, direction)) {
      judge.judge(group, direction);
    }
  }
  for (Finding& finding : regroupByCulprit(runs, traces, std::move(judge.groups))) {
    findings.matter.push_back(std::move(finding));
  }
  judge.listLesserRises();
}

}  // namespace benchwarmer
