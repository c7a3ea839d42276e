#include <algorithm>
#include <cmath>
#include <iterator>
#include <map>
#include <optional>
#include <set>
#include <tuple>

#include "analysis/comparison/changes.hpp"
#include "analysis/comparison/judges.hpp"
#include "analysis/statistics/rounds.hpp"

namespace benchwarmer {
namespace {

// What a pair of traces in seconds says of a module's growth.
struct TracedGrowth {
  double newCode = 0;
  const Work* culprit = nullptr;  // The old work that grew most.
  double culpritBase = 0;
  double culpritGrowth = 0;
};

TracedGrowth growthIn(const Traces& traces, const ModulePair& pair) {
  TracedGrowth traced;
  for (const AddedDeclaration& added : pair.added) {
    if (added.isHelper) continue;
    traced.newCode += traces.headCostOf(pair.name(), Clock::seconds, *added.declaration);
  }
  for (const Work& work : pair.kept) {
    const auto [before, after] = traces.costsOf(pair.name(), Clock::seconds, work);
    if (work.baseModule != pair.base ||
        (!pair.leavesAlone(work) && isUnfinished(*work.base, work.baseHelpers))) {
      traced.newCode += after - before;
    } else if (after - before > traced.culpritGrowth) {
      traced = {traced.newCode, &work, before, after - before};
    }
  }
  return traced;
}

// Narrows a confirmed change to one declaration where the traces allow. Nothing is left of it if
// new or removed code accounts for it.
std::optional<WorkChange> narrow(const Traces& traces, const ModulePair& pair,
                                 const ConfirmedChange& confirmed) {
  constexpr double kNegligibleSeconds = 0.1;
  const WorkChange whole{{confirmed.base, confirmed.head}, &pair, nullptr, true};
  const auto wholeUnless = [&](bool excused) {
    return excused ? std::nullopt : std::optional(whole);
  };
  if (confirmed.head < confirmed.base) {
    return wholeUnless(pair.lostDeclarations ||
                       std::ranges::any_of(pair.kept, [](const Work& work) {
                         return work.head->hasSorry && !work.base->hasSorry;
                       }));
  }
  if (!traces.has(pair.name(), Clock::seconds)) return wholeUnless(pair.gainedDeclarations);
  const TracedGrowth traced = growthIn(traces, pair);
  const bool hasNewCode = traced.newCode >= kNegligibleSeconds;
  if (confirmed.metric == Metric::peakMemoryBytes) return wholeUnless(hasNewCode);

  // A trace is one noisy sample: it may point at a declaration, but the reruns give the size.
  const double unexplained = whole.ofSameWork() - traced.newCode;
  if (hasNewCode && std::min(unexplained, traced.culpritGrowth) <
                        std::max(rowOf(confirmed.metric).leastChange, whole.ofSameWork() / 4)) {
    return std::nullopt;
  }
  if (traced.culprit == nullptr || traced.culpritGrowth < unexplained / 2) return whole;
  return WorkChange{
      {traced.culpritBase, traced.culpritBase + unexplained}, &pair, traced.culprit, true};
}

// The findings in heartbeats, by the places that they speak of and their direction.
class CountedFindings {
 public:
  explicit CountedFindings(std::vector<Finding>& findings) {
    for (Finding& finding : findings) {
      if (finding.scope == Finding::Scope::path) continue;
      if (finding.scope != Finding::Scope::spread) add(finding.where, finding);
      for (const FindingPart& part : finding.parts) add(part.where, finding);
    }
  }

  // A change that heartbeats have shown already stays one finding, which the gate judges by both.
  bool absorb(const WorkChange& change, double size) {
    const std::string_view name = change.work ? std::string_view(change.work->head->name) : "";
    const auto found = places_.find({change.pair->name(), name, change.head > change.base});
    if (found == places_.end()) return false;
    found->second->largestPartChange = std::max(found->second->largestPartChange, size);
    return true;
  }

 private:
  void add(const Location& where, Finding& finding) {
    places_.emplace(Place(where.module, where.declaration, finding.isWorse()), &finding);
    places_.emplace(Place(where.module, "", finding.isWorse()), &finding);
  }

  using Place = std::tuple<std::string_view, std::string_view, bool>;
  std::map<Place, Finding*> places_;
};

}  // namespace

bool confirmsRise(const Rerun& rerun) {
  return std::ranges::any_of(confirmedChanges(rerun), [](const ConfirmedChange& change) {
    return change.head > change.base;
  });
}

void judgeReruns(const PairedRuns& runs, const Evidence& evidence, const Traces& traces,
                 Findings& findings) {
  CountedFindings counted(findings.matter);
  std::vector<Finding> found;
  std::map<std::pair<Metric, bool>, std::vector<WorkChange>> untouched;
  std::set<const ModulePair*> seen;
  for (const Rerun& rerun : evidence.reruns) {
    const ModulePair* pair = runs.find(rerun.module);
    if (pair == nullptr || !pair->onBothSides() || !seen.insert(pair).second) continue;
    bool isSlower = false;
    for (const ConfirmedChange& confirmed : confirmedChanges(rerun)) {
      if (confirmed.metric != Metric::peakMemoryBytes) {
        findings.secondsBelieved[pair->name()] = confirmed.head - confirmed.base;
      }
      const std::optional<WorkChange> change = narrow(traces, *pair, confirmed);
      // Time comes first, and a module that is slower needs no second row for its memory.
      if (!change || isSlower) continue;
      isSlower = change->head > change->base;
      if (counted.absorb(*change, relativeChange(confirmed.base, confirmed.head))) continue;
      if (change->isUntouched()) {
        untouched[{confirmed.metric, isSlower}].push_back(*change);
      } else {
        found.push_back(findingOf(runs, traces, confirmed.metric, {*change}));
      }
    }
  }
  for (const auto& [kind, changes] : untouched) {
    for (std::vector<WorkChange>& group : groupByEdits(runs, changes, kind.second ? 1 : -1)) {
      found.push_back(findingOf(runs, traces, kind.first, std::move(group)));
    }
  }
  std::ranges::move(found, std::back_inserter(findings.matter));
}

void judgeBenchmarks(const Run& head, const Evidence& evidence, Findings& findings) {
  for (const BenchmarkResult& benchmark : head.benchmarks) {
    const std::vector<double> base = baseSecondsOf(evidence, benchmark.name);
    const Shift shift = judgeBenchmark(base, benchmark.seconds);
    if (shift != Shift::rose && shift != Shift::fell) continue;
    findings.matter.push_back({.scope = Finding::Scope::benchmark,
                               .where = {.declaration = benchmark.name},
                               .metric = Metric::wallSeconds,
                               .base = std::ranges::min(base),
                               .head = std::ranges::min(benchmark.seconds)});
  }
}

}  // namespace benchwarmer
