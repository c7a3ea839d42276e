#include "analysis/comparison/new_code.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace benchwarmer {
namespace {

// Added text may cost this many times what the old text did, token for token.
constexpr double kLeewayForNewText = 2;
// A definition that was rewritten at the same length is seldom quite the same work.
constexpr double kLeewayForDefinitions = 0.25;
// Comments and doc strings are linted too, and are in no declaration's text.
constexpr double kLeewayForEditedFiles = 0.05;
constexpr double kUnbounded = std::numeric_limits<double>::infinity();

struct Bulk {
  double heartbeats = 0;
  double tokens = 0;

  void add(const Declaration& declaration) {
    heartbeats += declaration.heartbeats.value_or(0);
    tokens += declaration.tokens;
  }
  void add(const Declaration& declaration, const std::vector<const Declaration*>& helpers) {
    add(declaration);
    for (const Declaration* helper : helpers) add(*helper);
  }
};

CostChange withAllowance(double base, double head, double allowance) {
  return {base, head, std::clamp(head - base, -allowance, allowance)};
}

double allowanceFor(const Work& work, const Bulk& base, const Bulk& head) {
  if (work.head->text == work.base->text) return 0;
  const bool rose = head.heartbeats > base.heartbeats;
  // Filling in a `sorry` is new code, and putting one in is no gain.
  if (rose ? isUnfinished(*work.base, work.baseHelpers)
           : isUnfinished(*work.head, work.headHelpers)) {
    return kUnbounded;
  }
  if (work.head->statement != 0 && work.head->statement == work.base->statement) return 0;
  const Bulk& cheap = rose ? base : head;
  const Bulk& dear = rose ? head : base;
  const double newText = std::max(dear.tokens / std::max(cheap.tokens, 1.0) - 1, 0.0);
  const bool restated =
      work.head->kind == DeclarationKind::proof && work.base->kind == DeclarationKind::proof;
  return cheap.heartbeats * (kLeewayForNewText * newText + (restated ? 0 : kLeewayForDefinitions));
}

Bulk bulkOf(const Module& module) {
  Bulk bulk;
  for (const Declaration& declaration : module.declarations) bulk.add(declaration);
  return bulk;
}

// How much more work a module of `to` may be than one of `from`, if they share `sameTokens`.
double growthAllowed(const Bulk& from, const Bulk& to, double sameTokens, bool gained) {
  if (gained && (from.tokens == 0 || from.heartbeats == 0)) return kUnbounded;
  const double newText = (to.tokens - sameTokens) / std::max(from.tokens, 1.0);
  const double newWork = to.heartbeats / std::max(from.heartbeats, 1.0) - 1;
  return std::max({kLeewayForNewText * newText, newWork, 0.0});
}

double overheadOf(const Module& module) {
  return module.heartbeats.value_or(0) - bulkOf(module).heartbeats;
}

}  // namespace

CostChange& CostChange::operator+=(const CostChange& other) {
  base += other.base;
  head += other.head;
  ofCode += other.ofCode;
  return *this;
}

bool isUnfinished(const Declaration& declaration, const std::vector<const Declaration*>& helpers) {
  return declaration.hasSorry || std::ranges::any_of(helpers, &Declaration::hasSorry);
}

CostChange heartbeatsOf(const Work& work) {
  Bulk base;
  Bulk head;
  base.add(*work.base, work.baseHelpers);
  head.add(*work.head, work.headHelpers);
  return withAllowance(base.heartbeats, head.heartbeats, allowanceFor(work, base, head));
}

ModuleGrowth::ModuleGrowth(const ModulePair& pair) {
  if (pair.sameCosts) return;
  if (!pair.listsDeclarations) {
    const double before = pair.base->tokens;
    const double after = pair.head->tokens;
    if (before == 0 || after == 0) return;
    riseAllowed_ = kLeewayForNewText * std::max(after / before - 1, 0.0);
    fallAllowed_ = kLeewayForNewText * std::max(before / after - 1, 0.0);
    return;
  }
  double sameTokens = 0;
  for (const Work& work : pair.kept) {
    if (work.baseModule == pair.base && pair.leavesAlone(work)) sameTokens += work.head->tokens;
  }
  const Bulk before = bulkOf(*pair.base);
  const Bulk after = bulkOf(*pair.head);
  const double leeway = pair.edited ? kLeewayForEditedFiles : 0;
  riseAllowed_ = leeway + growthAllowed(before, after, sameTokens, pair.gainedDeclarations);
  fallAllowed_ = leeway + growthAllowed(after, before, sameTokens, pair.lostDeclarations);
}

CostChange ModuleGrowth::split(double base, double head) const {
  const double share = head > base ? riseAllowed_ : fallAllowed_;
  return withAllowance(base, head, std::isinf(share) ? share : share * std::min(base, head));
}

CostChange remainderOf(const ModulePair& pair) {
  if (!pair.listsDeclarations) {
    return ModuleGrowth(pair).split(pair.base->heartbeats.value_or(0),
                                    pair.head->heartbeats.value_or(0));
  }
  const double base = remainderHeartbeats(*pair.base);
  const double head = remainderHeartbeats(*pair.head);
  if (head > base ? pair.gainedDeclarations : pair.lostDeclarations) {
    return {base, head, head - base};
  }
  return pair.edited ? ModuleGrowth(pair).split(base, head) : CostChange{base, head};
}

double newCodeHeartbeatsOf(const ModulePair& pair) {
  if (!pair.edited || pair.head == nullptr) return 0;
  if (!pair.listsDeclarations) {
    if (pair.base == nullptr) return pair.head->heartbeats.value_or(0);
    return pair.base->heartbeats ? std::max(remainderOf(pair).ofCode, 0.0) : 0;
  }
  double written = 0;
  double other = 0;
  for (const AddedDeclaration& added : pair.added) {
    (added.isHelper ? other : written) += added.declaration->heartbeats.value_or(0);
  }
  for (const Work& work : pair.kept) {
    if (work.baseModule != pair.base) other += work.head->heartbeats.value_or(0);
    // The mere leeway of a definition that did not grow is no code.
    if (work.head->tokens > work.base->tokens || !work.headHelpers.empty() || work.base->hasSorry) {
      written += std::max(heartbeatsOf(work).ofCode, 0.0);
    }
  }
  if (written == 0) return 0;
  const double before = pair.base != nullptr ? overheadOf(*pair.base) : 0;
  const double after = overheadOf(*pair.head);
  const double overhead =
      pair.base != nullptr ? ModuleGrowth(pair).split(before, after).ofCode : after;
  return written + std::max(overhead, 0.0) * written / (written + other);
}

}  // namespace benchwarmer
