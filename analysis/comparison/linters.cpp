#include <algorithm>
#include <cmath>
#include <map>

#include "analysis/comparison/changes.hpp"
#include "analysis/comparison/judges.hpp"

namespace benchwarmer {
namespace {

struct LinterChange {
  CostChange sum;  // Over the modules in which it changed.
  std::vector<FindingPart> parts;
  double largestPart = 0;
};

using LinterChanges = std::map<std::string_view, LinterChange>;

void addLinterChanges(const ModulePair& pair, const Thresholds& thresholds,
                      LinterChanges& linters) {
  std::map<std::string_view, std::pair<double, double>> costs;
  for (const auto& [name, cost] : pair.base->linterHeartbeats) costs[name].first = cost;
  for (const auto& [name, cost] : pair.head->linterHeartbeats) costs[name].second = cost;
  const ModuleGrowth growth(pair);
  for (const auto& [name, sides] : costs) {
    const CostChange change = growth.split(sides.first, sides.second);
    if (std::abs(change.ofSameWork()) <= change.base * thresholds.relative / 4) continue;
    LinterChange& linter = linters[name];
    linter.sum += change;
    linter.parts.push_back({locate(*pair.head), change.base, change.head});
    if (change.passes(thresholds)) {
      linter.largestPart = std::max(linter.largestPart, change.ofSameWork() / change.base);
    }
  }
}

// A linter that was renamed, or moved to another namespace, leaves and comes at the same cost.
void mergeRenamedLinters(LinterChanges& linters) {
  constexpr double kTolerance = 0.1;
  std::multimap<double, LinterChange*> gone;
  for (auto& [name, linter] : linters) {
    if (linter.sum.head == 0) gone.emplace(linter.sum.base, &linter);
  }
  for (auto& [name, linter] : linters) {
    if (linter.sum.base > 0 || linter.sum.head == 0) continue;
    const auto former = gone.lower_bound(linter.sum.head * (1 - kTolerance));
    if (former == gone.end() || former->first > linter.sum.head * (1 + kTolerance)) continue;
    linter = *former->second = {};
    gone.erase(former);
  }
}

// Only an edited linter is worth a link, and so only edited modules are searched.
void locateLinters(const PairedRuns& runs, std::map<std::string_view, Finding*> findings) {
  for (const ModulePair& pair : runs.pairs) {
    if (findings.empty() || !pair.edited || pair.head == nullptr) continue;
    for (const Declaration& declaration : pair.head->declarations) {
      const auto found = findings.extract(declaration.name);
      if (!found) continue;
      found.mapped()->where = locate(*pair.head, &declaration);
      found.mapped()->causes.front().range = rangeOf(*pair.head, declaration);
    }
  }
}

}  // namespace

void judgeLinters(const PairedRuns& runs, const Thresholds& thresholds, Findings& findings) {
  LinterChanges linters;
  for (const ModulePair& pair : runs.pairs) {
    if (pair.onBothSides() && pair.listsDeclarations &&
        pair.base->linterHeartbeats != pair.head->linterHeartbeats) {
      addLinterChanges(pair, thresholds, linters);
    }
  }
  mergeRenamedLinters(linters);
  std::erase_if(linters, [&](const auto& entry) { return !entry.second.sum.passes(thresholds); });
  findings.matter.reserve(findings.matter.size() + linters.size());
  std::map<std::string_view, Finding*> found;
  for (auto& [name, linter] : linters) {
    const int modules = static_cast<int>(linter.parts.size());
    keepHardestHit(linter.parts);
    // Code that was removed elsewhere must not make a slower linter look faster, nor the reverse.
    if (linter.sum.ofCode * linter.sum.ofSameWork() < 0) {
      linter.sum = {linter.sum.base, linter.sum.base + linter.sum.ofSameWork()};
    }
    found[name] = &findings.matter.emplace_back(
        Finding{.scope = Finding::Scope::linter,
                .where = {.declaration = std::string(name)},
                .base = linter.sum.base,
                .head = linter.sum.head,
                .codeChange = linter.sum.ofCode,
                .causes = {{std::string(kLinterActivity), std::string(name), {}, 1}},
                .affectedModules = modules,
                .parts = std::move(linter.parts),
                .largestPartChange = linter.sum.ofSameWork() > 0 ? linter.largestPart : 0});
  }
  locateLinters(runs, std::move(found));
}

}  // namespace benchwarmer
