#include <algorithm>
#include <cmath>

#include "analysis/comparison/causes.hpp"
#include "analysis/comparison/judges.hpp"
#include "analysis/comparison/timing.hpp"

namespace benchwarmer {
namespace {

// What a pair of traces in seconds says of a module's growth.
struct TracedGrowth {
  double newCode = 0;
  const Declaration* culprit = nullptr;  // The old declaration that grew most.
  double culpritBase = 0;
  double culpritGrowth = 0;
};

TracedGrowth growthIn(const DeepTrace& trace, const ModulePair& pair) {
  std::map<std::string, double> before = totalsByDeclaration(trace.base);
  std::map<std::string, double> after = totalsByDeclaration(trace.head);
  TracedGrowth traced;
  for (const Declaration* declaration : pair.added) traced.newCode += after[declaration->name];
  for (const DeclarationPair& declaration : pair.kept) {
    const std::string& name = declaration.head->name;
    const double growth = after[name] - before[name];
    if (declaration.baseModule != pair.base) {
      traced.newCode += growth;
    } else if (growth > traced.culpritGrowth) {
      traced = {traced.newCode, declaration.head, before[name], growth};
    }
  }
  return traced;
}

// Narrows a confirmed change to one declaration where the traces allow.
// Returns false if new or removed code accounts for it.
bool attribute(const Evidence& evidence, const ModulePair& pair, Finding& finding) {
  constexpr double kNegligibleSeconds = 0.1;
  if (finding.head < finding.base) return !pair.lostDeclarations;
  const DeepTrace* trace = findTrace(evidence, pair.head->name, Clock::seconds);
  if (trace == nullptr) return !pair.gainedDeclarations();
  const TracedGrowth traced = growthIn(*trace, pair);
  if (finding.metric == Metric::peakMemoryBytes) return traced.newCode < kNegligibleSeconds;

  // A trace is one noisy sample: it may point at a declaration, but the reruns give the size.
  const double confirmed = finding.head - finding.base;
  const double unexplained = confirmed - traced.newCode;
  if (traced.newCode >= kNegligibleSeconds &&
      std::min(unexplained, traced.culpritGrowth) <
          std::max(floorOf(finding.metric), confirmed / 4)) {
    return false;
  }
  if (traced.culprit != nullptr && traced.culpritGrowth >= unexplained / 2) {
    finding.largestPartChange = unexplained / finding.base;
    finding.scope = Finding::Scope::declaration;
    finding.where = locate(*pair.head, traced.culprit);
    finding.base = traced.culpritBase;
    finding.head = finding.base + unexplained;
  }
  return true;
}

// A change that heartbeats have already shown is one finding, which the gate judges by both.
void addOrMerge(Finding timed, Findings& findings) {
  const auto counted = std::ranges::find_if(findings, [&](const Finding& finding) {
    return timed.metric != Metric::peakMemoryBytes && finding.metric == Metric::heartbeats &&
           finding.where.module == timed.where.module &&
           (timed.scope == Finding::Scope::module ||
            finding.where.declaration == timed.where.declaration) &&
           (finding.head > finding.base) == (timed.head > timed.base);
  });
  if (counted == findings.end()) {
    findings.push_back(std::move(timed));
  } else {
    counted->largestPartChange = std::max(counted->largestPartChange, timed.relativeChange());
  }
}

}  // namespace

void judgeReruns(const Evidence& evidence, const std::vector<ModulePair>& pairs,
                 Findings& findings) {
  const auto nameOf = [](const ModulePair& pair) -> const std::string& {
    return (pair.head != nullptr ? pair.head : pair.base)->name;
  };
  for (const Rerun& rerun : evidence.reruns) {
    const auto pair = std::ranges::lower_bound(pairs, rerun.module, {}, nameOf);
    if (pair == pairs.end() || nameOf(*pair) != rerun.module || !pair->base || !pair->head) {
      continue;
    }
    bool timeJudged = false;
    for (const Metric metric : kRerunMetrics) {
      const bool isTime = metric != Metric::peakMemoryBytes;
      if ((isTime && timeJudged) || judgeRerun(rerun, metric) != SampleVerdict::changed) continue;
      timeJudged = true;
      Finding finding{.scope = Finding::Scope::module,
                      .where = locate(*pair->head),
                      .metric = metric,
                      .base = std::ranges::min(samplesOf(rerun.base, metric)),
                      .head = std::ranges::min(samplesOf(rerun.head, metric))};
      if (attribute(evidence, *pair, finding)) addOrMerge(std::move(finding), findings);
    }
  }
}

void judgeBenchmarks(const Run& head, const Evidence& evidence, Findings& findings) {
  constexpr double kFloorSeconds = 0.005;
  for (const BenchmarkResult& benchmark : head.benchmarks) {
    const std::vector<double> baseSeconds = baseSecondsOf(evidence, benchmark.name);
    if (judgeSamples(baseSeconds, benchmark.seconds, kFloorSeconds) != SampleVerdict::changed) {
      continue;
    }
    findings.push_back({.scope = Finding::Scope::benchmark,
                        .where = {.declaration = benchmark.name},
                        .metric = Metric::wallSeconds,
                        .base = std::ranges::min(baseSeconds),
                        .head = std::ranges::min(benchmark.seconds)});
  }
}

}  // namespace benchwarmer
