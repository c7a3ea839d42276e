#include "analysis/lean/known_cost.hpp"

#include <algorithm>

#include "analysis/lean/attribution.hpp"

namespace benchwarmer::lean {
namespace {

// Far above what Lean itself needs for the file, which differs between releases.
constexpr double kSpentEachTime = 30'000;
constexpr double kLeeway = 3'000;

bool isAbout(std::optional<double> measured, double known) {
  return measured && *measured >= known && *measured <= known + kLeeway;
}

}  // namespace

// It imports nothing, so it takes well under a second.
std::string_view sourceOfKnownCost() {
  return R"(unsafe def spendNow (n : Nat) : Nat := unsafeBaseIO do
  IO.addHeartbeats 30000000
  pure n
@[implemented_by spendNow] def spend (n : Nat) : Nat := n
macro "spend" n:num : tactic =>
  if spend n.getNat = 0 then `(tactic| trivial) else `(tactic| skip)
theorem proved : True := by spend 0
def defined : PLift True := ⟨by spend 0⟩
theorem checked : ∀ a b : Fin 6, a.val + b.val = b.val + a.val := by decide
)";
}

std::optional<Detail> judgeKnownCost(const Module& measured) {
  if (!isAbout(measured.heartbeats, 2 * kSpentEachTime)) return std::nullopt;
  const auto named = [&](std::string_view name) {
    const auto found = std::ranges::find(measured.declarations, name, &Declaration::name);
    return found == measured.declarations.end() ? Declaration{} : *found;
  };
  const bool right = isAbout(named("proved").heartbeats, kSpentEachTime) &&
                     isAbout(named("defined").heartbeats, kSpentEachTime) &&
                     named("checked").kernelHeartbeats > 1;
  if (!right) return Detail::modules;
  return named(kJointCompiling).heartbeats ? Detail::jointCompiling : Detail::declarations;
}

}  // namespace benchwarmer::lean
