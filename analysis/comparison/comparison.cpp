#include "analysis/comparison/comparison.hpp"

#include <algorithm>

#include "analysis/comparison/build_time.hpp"
#include "analysis/comparison/causes.hpp"
#include "analysis/comparison/caveats.hpp"
#include "analysis/comparison/judges.hpp"

namespace benchwarmer {
namespace {

// Classic lists a declaration only when it passes 10 ms, so near that it comes and goes by chance.
constexpr double kLeastClassicCodeSeconds = 0.25;

void listCodeChanges(const std::vector<ModulePair>& pairs, Comparison& comparison) {
  const bool inHeartbeats = comparison.costMetric == Metric::heartbeats;
  const auto note = [&](std::vector<CodeChange>& list, const Module& module,
                        const Declaration* declaration, const std::string& movedFrom) {
    const double cost = (inHeartbeats ? declaration->heartbeats : declaration->seconds).value_or(0);
    if (inHeartbeats || cost >= kLeastClassicCodeSeconds) {
      list.push_back({locate(module, declaration), cost, movedFrom});
    }
  };
  for (const ModulePair& pair : pairs) {
    for (const Declaration* added : pair.added) note(comparison.added, *pair.head, added, "");
    for (const Declaration* gone : pair.removed) note(comparison.removed, *pair.base, gone, "");
    for (const DeclarationPair& kept : pair.kept) {
      if (kept.baseModule == pair.base) continue;
      note(comparison.moved, *pair.head, kept.head, kept.baseModule->name);
    }
  }
  for (auto* list : {&comparison.added, &comparison.removed, &comparison.moved}) {
    std::ranges::stable_sort(*list, std::greater(), &CodeChange::cost);
  }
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
  const double change = std::abs(finding.head - finding.base);
  if (finding.metric == Metric::heartbeats) return change;
  return finding.metric == Metric::peakMemoryBytes ? change / kBytesPerHeartbeat
                                                   : change * kHeartbeatsPerSecond;
}

// Worst first. A module's finding includes its declarations' and so is larger, but they say where
// to look. Only pointers are sorted, since a new toolchain can move half a million declarations.
std::vector<Finding*> inOrderOfWeight(Findings& findings) {
  std::vector<std::pair<std::pair<bool, double>, Finding*>> ranked;
  for (Finding& finding : findings) {
    const bool sumsOthers =
        finding.scope == Finding::Scope::module && finding.metric == Metric::heartbeats;
    ranked.push_back({{sumsOthers, -weightOf(finding)}, &finding});
  }
  std::ranges::stable_sort(ranked, {}, [](const auto& entry) { return entry.first; });
  std::vector<Finding*> order;
  order.reserve(ranked.size());
  for (const auto& entry : ranked) order.push_back(entry.second);
  return order;
}

bool isWorse(const Finding& finding) {
  return finding.head > finding.base;
}

}  // namespace

Comparison compareRuns(const Run& base, const Run& head, const Evidence& evidence,
                       const Thresholds& thresholds) {
  const bool native = base.format == RunFormat::native && head.format == RunFormat::native;
  const ImportGraph graph = importGraphOf(head);
  Comparison comparison{.base = &base,
                        .head = &head,
                        .evidence = &evidence,
                        .caveats = caveatsFor(base, head, evidence),
                        .costMetric = native ? Metric::heartbeats : Metric::wallSeconds,

                        .basePath = longestPath(base),
                        .headPath = longestPath(head, graph, wallSecondsOf(head))};
  comparison.baseTotals = totalsOf(base, comparison.basePath);
  comparison.headTotals = totalsOf(head, comparison.headPath);
  const std::vector<ModulePair> pairs = pairRuns(base, head);
  listCodeChanges(pairs, comparison);
  std::ranges::copy_if(pairs, std::back_inserter(comparison.modules), mayDiffer);

  Findings findings;
  const bool hasEvidence = native && isAgainst(evidence, base);
  // After a bump, everything may drift, and no edited module is to blame for it.
  const bool onlyEdits = native && builtAlike(base, head);
  if (native) {
    judgeHeartbeats(pairs, thresholds, findings);
  } else {
    judgeSingleTimes(pairs, findings);
  }
  if (onlyEdits) judgeSpreads(head, graph, pairs, thresholds, findings);
  if (hasEvidence) {
    judgeReruns(evidence, pairs, findings);
    judgeBenchmarks(head, evidence, findings);
  }
  if (onlyEdits) nameEditsUpstream(head, graph, pairs, findings);
  const size_t worse = std::ranges::count_if(findings, isWorse);
  comparison.regressions.reserve(worse);
  comparison.improvements.reserve(findings.size() - worse);
  for (Finding* finding : inOrderOfWeight(findings)) {
    if (isWorse(*finding) && hasEvidence) explain(evidence, *finding);
    (isWorse(*finding) ? comparison.regressions : comparison.improvements)
        .push_back(std::move(*finding));
  }
  estimateBuildTimeChanges(comparison, graph);

  comparison.verdict = !base.failure.empty() || !head.failure.empty() ? Verdict::incomplete
                       : !comparison.regressions.empty()              ? Verdict::regressed
                       : !comparison.improvements.empty()             ? Verdict::improved
                                                                      : Verdict::unchanged;
  return comparison;
}

bool failsGate(const Comparison& comparison, double gate) {
  return comparison.verdict == Verdict::incomplete ||
         std::ranges::any_of(comparison.regressions, [&](const Finding& finding) {
           return std::max(finding.relativeChange(), finding.largestPartChange) >= gate;
         });
}

}  // namespace benchwarmer
