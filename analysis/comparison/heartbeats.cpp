#include <algorithm>
#include <cmath>
#include <map>

#include "analysis/comparison/judges.hpp"

namespace benchwarmer {
namespace {

double changeOf(const Finding& finding) {
  return finding.head - finding.base;
}

// Lean builds a matcher or an auxiliary lemma once, at the cost of whichever declaration needs it
// first. Reordering moves that cost, so a rise and a fall of the same size in one module cancel.
void dropShiftedCosts(Findings& findings) {
  constexpr double kTolerance = 0.02;
  std::multimap<double, Finding> falls;
  Findings rises;
  for (Finding& finding : findings) {
    const double change = changeOf(finding);
    if (change < 0) {
      falls.emplace(-change, std::move(finding));
    } else {
      rises.push_back(std::move(finding));
    }
  }
  findings.clear();
  for (Finding& rise : rises) {
    const auto fall = falls.lower_bound(changeOf(rise) * (1 - kTolerance));
    if (fall != falls.end() && fall->first <= changeOf(rise) * (1 + kTolerance)) {
      falls.erase(fall);
    } else {
      findings.push_back(std::move(rise));
    }
  }
  for (auto& [size, fall] : falls) findings.push_back(std::move(fall));
}

void judgeModuleHeartbeats(const ModulePair& pair, const Thresholds& thresholds,
                           Findings& findings) {
  Findings own;
  Finding whole{.scope = Finding::Scope::module};
  for (const DeclarationPair& declaration : pair.kept) {
    const double before = declaration.base->heartbeats.value_or(0);
    const double after = declaration.head->heartbeats.value_or(0);
    whole.base += before;
    whole.head += after;
    if (!thresholds.passedBy(before, after)) continue;
    own.push_back({.where = locate(*pair.head, declaration.head),
                   .base = before,
                   .head = after,
                   .limitShare = limitShareOf(*declaration.head)});
  }
  if (own.size() > 1 && pair.edited) dropShiftedCosts(own);

  // Compiling and linting new code lands in the remainder, and is cost rather than regression.
  if (pair.base != nullptr) {
    const double before = remainderHeartbeats(*pair.base);
    double after = remainderHeartbeats(*pair.head);
    if (pair.gainedDeclarations()) after = std::min(after, before);
    if (pair.lostDeclarations) after = std::max(after, before);
    whole.base += before;
    whole.head += after;
  }
  double explained = 0;
  for (const Finding& finding : own) explained += changeOf(finding);
  const bool unexplained = thresholds.passedBy(whole.base, whole.head - explained) &&
                           (changeOf(whole) > 0) == (changeOf(whole) > explained);
  if (thresholds.passedBy(whole.base, whole.head) && unexplained) {
    whole.where = locate(*pair.head);
    findings.push_back(std::move(whole));
  } else {
    for (Finding& finding : own) finding.largestPartChange = whole.relativeChange();
  }
  std::ranges::move(own, std::back_inserter(findings));
}

}  // namespace

void judgeHeartbeats(const std::vector<ModulePair>& pairs, const Thresholds& thresholds,
                     Findings& findings) {
  for (const ModulePair& pair : pairs) {
    if (pair.sameCosts) continue;
    if (pair.head && pair.head->heartbeats && (!pair.base || pair.base->heartbeats)) {
      judgeModuleHeartbeats(pair, thresholds, findings);
    }
  }
}

}  // namespace benchwarmer
