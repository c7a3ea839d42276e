#include "analysis/comparison/comparison.hpp"

#include <algorithm>
#include <cmath>

#include "analysis/comparison/caveats.hpp"
#include "analysis/comparison/judges.hpp"
#include "analysis/comparison/new_code.hpp"
#include "analysis/comparison/notices.hpp"
#include "analysis/comparison/steady_seconds.hpp"
#include "analysis/comparison/suspects.hpp"

namespace benchwarmer {
namespace {

// Classic lists a declaration only when it passes 10 ms, so near that it comes and goes by chance.
constexpr double kLeastClassicCodeSeconds = 0.25;

void listCodeChanges(const PairedRuns& runs, Comparison& comparison) {
  const auto note = [&](std::vector<CodeChange>& list, const Module& module,
                        const Declaration& declaration, CodeChange change = {}) {
    change.where = locate(module, &declaration);
    change.cost = (runs.inHeartbeats ? declaration.heartbeats : declaration.seconds).value_or(0);
    if (!runs.inHeartbeats && change.cost < kLeastClassicCodeSeconds) return;
    list.push_back(std::move(change));
  };
  for (const ModulePair& pair : runs.pairs) {
    for (const auto& added : pair.added) note(comparison.added, *pair.head, *added.declaration);
    for (const Declaration* gone : pair.removed) note(comparison.removed, *pair.base, *gone);
    for (const Work& kept : pair.kept) {
      const bool renamed = kept.base->name != kept.head->name;
      if (kept.baseModule == pair.base && !renamed) continue;
      note(comparison.moved, *pair.head, *kept.head,
           {.movedFrom = kept.baseModule->name, .formerName = renamed ? kept.base->name : ""});
    }
    comparison.newCodeHeartbeats += newCodeHeartbeatsOf(pair);
  }
  for (auto* list : {&comparison.added, &comparison.removed, &comparison.moved}) {
    std::ranges::stable_sort(*list, std::greater(), &CodeChange::cost);
  }
}

std::vector<ImportChange> importChangesIn(const PairedRuns& runs) {
  std::vector<ImportChange> changes;
  for (const ModulePair& pair : runs.pairs) {
    if (!pair.edited || !pair.onBothSides() || pair.head->kind != StepKind::lean) continue;
    for (const Import* import : importsBeyond(*pair.head, *pair.base)) {
      changes.push_back({{pair.name(), "", pair.head->path, import->line}, import->module, true});
    }
    for (const Import* import : importsBeyond(*pair.base, *pair.head)) {
      changes.push_back({locate(*pair.head), import->module, false});
    }
  }
  return changes;
}

bool mayDiffer(const ModulePair& pair) {
  if (pair.edited) return true;
  if (pair.head->status == ModuleStatus::measured || !pair.head->heartbeats) {
    return pair.head->wallSeconds != pair.base->wallSeconds ||
           pair.head->heartbeats != pair.base->heartbeats;
  }
  return Thresholds{0.001, 1}.passedBy(pair.base->heartbeats.value_or(0), *pair.head->heartbeats);
}

// Puts heartbeats, seconds and bytes on one scale, for ordering only.
double weightOf(const Finding& finding) {
  constexpr double kHeartbeatsPerSecond = 5000;
  constexpr double kBytesPerHeartbeat = 100'000;
  const double change = std::abs(finding.head - finding.base - finding.codeChange);
  switch (rowOf(finding.metric).unit) {
    case MetricUnit::seconds:
      return change * kHeartbeatsPerSecond;
    case MetricUnit::bytes:
      return change / kBytesPerHeartbeat;
    case MetricUnit::count:
      break;
  }
  return change;
}

void sortInto(Comparison& comparison, Findings findings) {
  std::vector<Finding*> order;
  order.reserve(findings.matter.size());
  for (Finding& finding : findings.matter) order.push_back(&finding);
  std::ranges::stable_sort(order, std::greater(),
                           [](const Finding* one) { return weightOf(*one); });
  for (Finding* finding : order) {
    (finding->isWorse() ? comparison.regressions : comparison.improvements)
        .push_back(std::move(*finding));
  }
  comparison.lesserRises = std::move(findings.lesserRises);
}

void judge(const PairedRuns& runs, Comparison& comparison) {
  const Evidence& evidence = *comparison.evidence;
  const Machines machines(runs);
  Findings findings;
  PathStep byImports;
  if (runs.inHeartbeats) {
    const bool against = isAgainst(evidence, runs.base);
    const Traces traces(runs, against ? evidence : kNoEvidence);
    judgeHeartbeats(runs, traces, comparison.thresholds, findings);
    judgeLinters(runs, comparison.thresholds, findings);
    judgeImports(runs, machines, findings);
    if (comparison.comparable) {
      byImports = judgePath(runs, findings);
      comparison.suspects = suspectsAmong(runs, machines, findings);
      comparison.notices = noticesOn(runs, comparison.baseTotals.heartbeats.value_or(0),
                                     comparison.newCodeHeartbeats);
      noteWhatEvidenceLeavesOpen(comparison);
    }
    if (against) {
      judgeReruns(runs, evidence, traces, findings);
      judgeBenchmarks(runs.head, evidence, findings);
    }
    comparison.importChanges = importChangesIn(runs);
  } else {
    judgeSingleTimes(runs, findings);
  }
  const std::vector<double> steady = steadySecondsOf(runs, machines, findings);
  addSteadyTotals(runs, steady, byImports, comparison);
  for (const ModulePair& pair : runs.pairs) {
    const double seconds = pair.head != nullptr ? steady[runs.headIndexOf(pair)] : 0;
    if (mayDiffer(pair)) comparison.modules.push_back({pair.base, pair.head, pair.edited, seconds});
  }
  sortInto(comparison, std::move(findings));
}

// A regression is news whatever else is missing, unless a run is partial.
Verdict verdictOn(const Comparison& comparison) {
  if (comparison.comparable && !comparison.regressions.empty()) return Verdict::regressed;
  if (!comparison.gaps.empty()) return Verdict::incomplete;
  return comparison.improvements.empty() ? Verdict::unchanged : Verdict::improved;
}

}  // namespace

Comparison compareRuns(const Run& base, const Run& head, const Evidence& evidence,
                       const Thresholds& thresholds) {
  const PairedRuns runs(base, head);
  Comparison comparison{.base = &base,
                        .head = &head,
                        .evidence = &evidence,
                        .thresholds = thresholds,
                        .comparable = base.failure.empty() && head.failure.empty(),
                        .caveats = caveatsFor(runs),
                        .costMetric = runs.inHeartbeats ? Metric::heartbeats : Metric::wallSeconds,
                        .basePath = longestPath(base),
                        .headPath = longestPath(head, runs.graph, wallSecondsOf(head))};
  comparison.baseTotals = totalsOf(base, comparison.basePath);
  comparison.headTotals = totalsOf(head, comparison.headPath);
  comparison.thresholds.floor = thresholds.floorFor(comparison.baseTotals.heartbeats.value_or(0));
  const std::optional<Gap> obstacle = whyIncomparable(base, head);
  if (!obstacle || !comparison.comparable) comparison.gaps = gapsInRuns(runs);
  if (obstacle) {
    comparison.comparable = false;
    comparison.gaps.push_back(*obstacle);
  } else {
    listCodeChanges(runs, comparison);
    judge(runs, comparison);
  }
  comparison.verdict = verdictOn(comparison);
  return comparison;
}

}  // namespace benchwarmer
