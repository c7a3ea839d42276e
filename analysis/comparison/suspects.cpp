#include "analysis/comparison/suspects.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <tuple>

namespace benchwarmer {
namespace {

// Twice what a heartbeat takes on a usual runner, since the kernel's are slower than the rest.
constexpr double kSlowSecondsPerHeartbeat = 1.0 / 2000;
// In units of the least change that noise would not give.
constexpr double kGlaring = 4;

// How far a change in heartbeats can have moved the module's time, as a factor of at least 1.
double factorOfHeartbeats(const Module& lighter, const Module& heavier, Metric metric) {
  const double before = lighter.heartbeats.value_or(0);
  const double more = std::max(heavier.heartbeats.value_or(0) - before, 0.0);
  const double atOwnPace = before >= 1000 ? 1.5 * more / before : 0;
  return 1 + std::max(atOwnPace, more * kSlowSecondsPerHeartbeat / lighter[metric].value_or(1));
}

// 1 is the least that is worth a rerun. The machine is known from the peers and from the module's
// own start. Either can mislead, as a base is pieced together from many jobs, so both must agree.
double suspicionOfTime(const ModulePair& pair, const Machines& machines, Metric metric, bool rise) {
  const Module& quick = rise ? *pair.base : *pair.head;
  const Module& slow = rise ? *pair.head : *pair.base;
  if (quick[metric].value_or(0) == 0 || slow[metric].value_or(0) == 0) return 0;
  const auto excessOf = [&](double headOverBase) {
    return (rise ? headOverBase : 1 / headOverBase) / factorOfHeartbeats(quick, slow, metric) - 1;
  };
  const double measured = (*pair.head)[metric].value_or(0) / (*pair.base)[metric].value_or(1);
  const double byPeers = excessOf(measured / machines.ratio[metric].value_or(1));
  const std::optional<double> growth = growthAgainstStartup(pair);
  const double byStart = growth ? excessOf(*growth) : byPeers;

  // In a parallel build, wall time varies about three times as much as CPU time.
  // Unedited modules are many, so one or another of them strays further by chance.
  const double ofCpuTime = pair.edited ? 1 : 2;
  const double noise = (metric == Metric::wallSeconds ? 3 : ofCpuTime) * kLeastUsageShare;
  const double least = std::max({noise, rowOf(metric).leastChange / quick[metric].value_or(1),
                                 machines.scatter[metric].value_or(1 + 2 * kLeastUsageShare) - 1});
  const double agreed = std::min(byPeers, pair.edited ? 2 * byStart : byStart) / least;
  if (machines.ratio[metric]) return agreed;
  // With no peers, a base that ran on a busy machine would hide anything but for the start.
  return std::max(agreed, std::min(byStart / std::max(least, 0.75), kGlaring / 2));
}

// A small module is mostly start-up, whose noise on a busy machine would hide a short wait.
bool workDoubled(const ModulePair& pair) {
  const auto busySeconds = [](const Module& module) {
    return startupSeconds(module) * workingShareOf(module) / (1 - workingShareOf(module));
  };
  if (!growthAgainstStartup(pair) || workingShareOf(*pair.base) > 0.5) return false;
  const double slowness = startupSeconds(*pair.head) / startupSeconds(*pair.base);
  const double more = pair.head->heartbeats.value_or(0) - pair.base->heartbeats.value_or(0);
  const double expected = busySeconds(*pair.base) * slowness;
  return more < rowOf(Metric::heartbeats).leastChange &&
         busySeconds(*pair.head) >= 2 * expected + rowOf(Metric::wallSeconds).leastChange;
}

double suspicionOfMemory(const ModulePair& pair, bool rise) {
  const Module& small = rise ? *pair.base : *pair.head;
  const Module& large = rise ? *pair.head : *pair.base;
  const double before = small.peakMemoryBytes.value_or(0);
  const double moreWork = large.heartbeats.value_or(0) - small.heartbeats.value_or(0);
  if (before == 0 || moreWork > std::max(small.heartbeats.value_or(0) * kLeastUsageShare,
                                         rowOf(Metric::heartbeats).leastChange)) {
    return 0;
  }
  return (large.peakMemoryBytes.value_or(0) - before) /
         std::max(rowOf(Metric::peakMemoryBytes).leastChange, before * kLeastUsageShare);
}

double suspicionOf(const ModulePair& pair, const Machines& machines, bool rise) {
  return std::max({suspicionOfTime(pair, machines, Metric::cpuSeconds, rise),
                   suspicionOfTime(pair, machines, Metric::wallSeconds, rise),
                   suspicionOfMemory(pair, rise),
                   rise && pair.edited && workDoubled(pair) ? 1.0 : 0.0});
}

// Whatever time such a module gained is the cost of new code.
bool onlyGainedCode(const PairedRuns& runs, const ModulePair& pair) {
  return pair.gainedDeclarations && !runs.followsAnotherEdit(pair) &&
         std::ranges::all_of(pair.kept, &Work::hasSameText);
}

// Edits to proofs alone can slow nothing that comes after them.
void stopAfterEditedProofs(const PairedRuns& runs, const ModulePair& pair, Suspect& suspect) {
  if (runs.followsAnotherEdit(pair) || pair.gainedDeclarations || pair.lostDeclarations ||
      pair.base->imports != pair.head->imports) {
    return;
  }
  const Work* last = nullptr;
  for (const Work& work : pair.kept) {
    if (work.hasSameText()) continue;
    if (work.head->kind != DeclarationKind::proof || !work.headHelpers.empty()) return;
    if (last == nullptr || work.head->line > last->head->line) last = &work;
  }
  if (last == nullptr || last->base->endLine == 0 || last->head->endLine == 0) return;
  // After a reordering, the two sides would stop with different work behind them.
  if (std::ranges::any_of(pair.kept, [&](const Work& work) {
        return (work.base->line > last->base->endLine) != (work.head->line > last->head->endLine);
      })) {
    return;
  }
  suspect.baseLastLine = last->base->endLine;
  suspect.headLastLine = last->head->endLine;
}

std::set<std::string_view> modulesWithRegressions(const Findings& findings) {
  std::set<std::string_view> modules;
  for (const Finding& finding : findings.matter) {
    if (!finding.isWorse() || finding.scope == Finding::Scope::path) continue;
    if (finding.parts.empty()) modules.insert(finding.where.module);
    for (const FindingPart& part : finding.parts) modules.insert(part.where.module);
  }
  return modules;
}

}  // namespace

std::vector<Suspect> suspectsAmong(const PairedRuns& runs, const Machines& machines,
                                   const Findings& findings) {
  const std::set<std::string_view> flagged = modulesWithRegressions(findings);
  std::vector<std::tuple<bool, bool, double, const ModulePair*>> ranked;
  for (const ModulePair& pair : runs.pairs) {
    if (!wasMeasuredAgain(pair) || pair.head->kind != StepKind::lean) continue;
    if (runs.editsReaching(pair).none() || findings.secondsOfImports.contains(pair.name())) {
      continue;
    }
    if (onlyGainedCode(runs, pair)) continue;
    const double rise = suspicionOf(pair, machines, true);
    if (rise >= (flagged.contains(pair.name()) ? kGlaring : 1)) {
      ranked.emplace_back(true, pair.edited, rise, &pair);
    } else if (pair.edited && !pair.lostDeclarations) {
      // A gain that goes unseen harms nobody, so only a large one is worth confirming.
      const double fall = suspicionOf(pair, machines, false);
      if (fall >= kGlaring) ranked.emplace_back(false, true, fall, &pair);
    }
  }
  std::ranges::sort(ranked, std::greater());
  std::vector<Suspect> suspects;
  for (const auto& [rise, edited, suspicion, pair] : ranked) {
    Suspect& suspect =
        suspects.emplace_back(Suspect{pair->name(), rise, rise && suspicion >= kGlaring});
    stopAfterEditedProofs(runs, *pair, suspect);
  }
  return suspects;
}

}  // namespace benchwarmer
