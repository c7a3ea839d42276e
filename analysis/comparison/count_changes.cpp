#include "analysis/comparison/count_changes.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <string>
#include <utility>

#include "analysis/formats/declaration_names.hpp"
#include "analysis/formats/source_tokens.hpp"

namespace benchwarmer {
namespace {

bool servesActivity(ConstantRole role, std::string_view activity) {
  if (activity == kSearchActivity) return role == ConstantRole::instance;
  if (activity == kKernelActivity) return role == ConstantRole::kernelUnfolded;
  if (activity == "grind") {
    return role == ConstantRole::grindLemma || role == ConstantRole::caseSplit;
  }
  if (activity.find("simp") != std::string_view::npos) return role == ConstantRole::simpLemma;
  // These use constants only in passing, and their work lies elsewhere.
  if (activity == "omega" || activity == "compiler") return false;
  return role != ConstantRole::kernelUnfolded && role != ConstantRole::instance;
}

}  // namespace

std::vector<CountChange> countChangesIn(const TracedWork& traced) {
  std::map<std::pair<ConstantRole, std::string>, CountChange> byName;
  for (const ConstantCount& before : sumOfCounts(traced.base)) {
    byName[{before.role, before.name}] = {
        {before.role, before.name, before.module}, before.count, before.applied};
  }
  for (const ConstantCount& after : sumOfCounts(traced.head)) {
    byName[{after.role, after.name}].head = after;
  }
  std::vector<CountChange> changes;
  changes.reserve(byName.size());
  for (auto& [key, change] : byName) changes.push_back(std::move(change));
  std::ranges::stable_sort(changes, std::greater(), &CountChange::growth);
  return changes;
}

bool isMachinery(const ConstantCount& constant) {
  constexpr std::array<std::string_view, 6> kNames{"rec",    "recOn",    "casesOn",
                                                   "brecOn", "outParam", "semiOutParam"};
  const std::string_view last = splitOutsideQuotes(constant.name, '.').back();
  const bool isUnfolded =
      constant.role == ConstantRole::unfolded || constant.role == ConstantRole::kernelUnfolded;
  return isUnfolded && (last.starts_with('_') || last.starts_with("match_") ||
                        std::ranges::count(kNames, last) > 0);
}

const CountChange* constantThatGrew(const std::vector<CountChange>& changes,
                                    std::string_view activity, const Run& head) {
  constexpr double kLeastGrowth = 10;
  constexpr double kLeastShareOfLargest = 0.1;
  const CountChange* largest = nullptr;
  for (const CountChange& change : changes) {
    if (!servesActivity(change.head.role, activity) || isMachinery(change.head) ||
        change.growth() < std::max(kLeastGrowth, change.baseCount / 2)) {
      continue;
    }
    if (largest == nullptr) largest = &change;
    if (change.growth() < largest->growth() * kLeastShareOfLargest) break;
    // A constant of the project's own is one that its author can do something about.
    if (findModule(head, change.head.module) != nullptr) return &change;
  }
  return largest;
}

SourceRange rangeOfConstant(const Run& run, const ConstantCount& constant) {
  const Module* module = findModule(run, constant.module);
  if (module == nullptr) return {};
  const auto found =
      std::ranges::find(module->declarations, owningDeclaration(constant.name), &Declaration::name);
  return found == module->declarations.end() ? SourceRange{module->path} : rangeOf(*module, *found);
}

}  // namespace benchwarmer
