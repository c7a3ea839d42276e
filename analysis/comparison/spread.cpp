#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "analysis/comparison/judges.hpp"
#include "analysis/model/import_graph.hpp"

namespace benchwarmer {
namespace {

constexpr int kLeastAffected = 10;
constexpr size_t kMostSuspects = 256;

// The changes among some declarations that are each too small to be a finding.
struct Drift {
  int affected = 0;
  double base = 0;  // Of the affected.
  double head = 0;
  double against = 0;  // What the others changed in the other direction.

  double size() const { return std::abs(head - base); }

  void add(const Drift& other) {
    affected += other.affected;
    base += other.base;
    head += other.head;
    against += other.against;
  }
};

Drift driftOf(const ModulePair& pair, const Thresholds& thresholds, double direction) {
  Drift drift;
  for (const DeclarationPair& declaration : pair.kept) {
    const double before = declaration.base->heartbeats.value_or(0);
    const double after = declaration.head->heartbeats.value_or(0);
    const double change = (after - before) * direction;
    if (std::abs(change) <= before * thresholds.relative / 4) continue;
    if (thresholds.passedBy(before, after)) continue;
    drift.add(change > 0 ? Drift{1, before, after} : Drift{.against = -change});
  }
  return drift;
}

struct Suspect {
  size_t module = 0;
  std::vector<size_t> downstream;
  Drift drift;
};

// Gives the drift to the edited module that reaches most of it; among equals, to the nearest.
bool explainsLess(const Suspect& one, const Suspect& other) {
  return std::pair(one.drift.affected, other.downstream.size()) <
         std::pair(other.drift.affected, one.downstream.size());
}

void absorbModuleFindings(const std::set<std::string_view>& modules, Finding& spread,
                          Findings& findings) {
  std::erase_if(findings, [&](const Finding& finding) {
    if (finding.scope != Finding::Scope::module || !modules.contains(finding.where.module) ||
        (finding.head > finding.base) != (spread.head > spread.base)) {
      return false;
    }
    spread.largestPartChange = std::max(spread.largestPartChange, finding.relativeChange());
    return true;
  });
}

void judgeDrift(const Run& head, std::vector<Drift> drifts, std::vector<Suspect> suspects,
                const Thresholds& thresholds, Findings& findings) {
  while (!suspects.empty()) {
    for (Suspect& suspect : suspects) {
      suspect.drift = {};
      for (const size_t module : suspect.downstream) suspect.drift.add(drifts[module]);
    }
    const auto best = std::ranges::max_element(suspects, explainsLess);
    const Drift drift = best->drift;
    if (drift.affected < kLeastAffected) return;
    if (drift.size() - drift.against >= thresholds.heartbeats && drift.size() > 4 * drift.against) {
      Finding spread{.scope = Finding::Scope::spread,
                     .where = locate(head.modules[best->module]),
                     .base = drift.base,
                     .head = drift.head,
                     .affectedDeclarations = drift.affected};
      std::set<std::string_view> covered;
      double hardest = 0;
      for (const size_t module : best->downstream) {
        const Drift part = std::exchange(drifts[module], {});
        if (part.affected > 0) covered.insert(head.modules[module].name);
        if (part.size() <= hardest) continue;
        hardest = part.size();
        spread.hardestHit = head.modules[module].name;
      }
      absorbModuleFindings(covered, spread, findings);
      findings.push_back(std::move(spread));
    }
    suspects.erase(best);
  }
}

}  // namespace

void judgeSpreads(const Run& head, const ImportGraph& graph, const std::vector<ModulePair>& pairs,
                  const Thresholds& thresholds, Findings& findings) {
  std::vector<const ModulePair*> edited;
  for (const ModulePair& pair : pairs) {
    if (pair.edited && pair.head != nullptr) edited.push_back(&pair);
  }
  // After a sweeping edit no single module can be blamed, and the findings on modules stand.
  if (edited.empty() || edited.size() > kMostSuspects) return;

  std::vector<Suspect> suspects;
  for (const ModulePair* pair : edited) {
    const size_t module = pair->head - head.modules.data();
    suspects.push_back({module, downstreamOf(graph, module)});
  }
  for (const double direction : {1.0, -1.0}) {
    std::vector<Drift> drifts(head.modules.size());
    for (const ModulePair& pair : pairs) {
      if (pair.head == nullptr) continue;
      drifts[pair.head - head.modules.data()] = driftOf(pair, thresholds, direction);
    }
    judgeDrift(head, std::move(drifts), suspects, thresholds, findings);
  }
}

}  // namespace benchwarmer
