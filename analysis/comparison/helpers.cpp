#include <algorithm>
#include <cmath>
#include <map>
#include <string_view>
#include <utility>

#include "analysis/comparison/pairing.hpp"

namespace benchwarmer {
namespace {

using FullName = std::pair<std::string_view, std::string_view>;  // Module and declaration.

FullName ownerOf(std::string_view module, const Declaration& helper) {
  return {helper.helperOfModule.empty() ? module : helper.helperOfModule, helper.helperOf};
}

double growthOf(const Work& work) {
  return work.head->heartbeats.value_or(0) - work.base->heartbeats.value_or(0);
}

// One side's edited work, and the declarations that only that side has.
struct HelperChains {
  std::map<FullName, Work*> edited;
  std::map<FullName, const Declaration*> unmatched;
  std::map<std::pair<std::string_view, Fingerprint>, Work*> hollowedOut;  // By statement.
  std::map<std::pair<std::string_view, Fingerprint>, Work*> blocks;       // By text.

  void addEdited(std::string_view module, const Declaration& side, const Declaration& other,
                 Work& work) {
    edited[{module, side.name}] = &work;
    if (side.statement == 0 && side.text != 0) blocks[{module, side.text}] = &work;
    if (side.statement != 0 && side.heartbeats < other.heartbeats.value_or(0) / 2) {
      hollowedOut[{module, side.statement}] = &work;
    }
  }

  Work* workServedBy(std::string_view module, const Declaration* helper) const {
    // A renamed theorem often leaves its old name behind, proved by the new one.
    const auto former = hollowedOut.find({module, helper->statement});
    if (former != hollowedOut.end()) return former->second;
    // The members of a `mutual` block share one text, and any of them may be billed for the rest.
    const auto block = blocks.find({module, helper->text});
    if (block != blocks.end()) return block->second;
    constexpr int kLongestChain = 64;
    for (int step = 0; step < kLongestChain && !helper->helperOf.empty(); ++step) {
      const FullName owner = ownerOf(module, *helper);
      if (const auto found = edited.find(owner); found != edited.end()) return found->second;
      const auto next = unmatched.find(owner);
      if (next == unmatched.end()) break;
      module = owner.first;
      helper = next->second;
    }
    return nullptr;
  }
};

// If an edited helper got dearer while its edited owner got cheaper, or the reverse, work moved
// between them, and only their sum says anything. The helper's entry is left without a base.
void foldIntoOwner(std::string_view module, Work& helper, const HelperChains& head) {
  const auto found = head.edited.find(ownerOf(module, *helper.head));
  if (found == head.edited.end()) return;
  Work& owner = *found->second;
  if (owner.base == nullptr || !helper.baseHelpers.empty() || !helper.headHelpers.empty() ||
      growthOf(owner) * growthOf(helper) >= 0) {
    return;
  }
  const auto [less, more] = std::minmax({std::abs(growthOf(owner)), std::abs(growthOf(helper))});
  if (less < more / 4) return;
  owner.baseHelpers.push_back(std::exchange(helper.base, nullptr));
  owner.headHelpers.push_back(helper.head);
}

}  // namespace

void attachHelpers(std::vector<ModulePair>& pairs) {
  HelperChains base;
  HelperChains head;
  for (ModulePair& pair : pairs) {
    if (!pair.edited) continue;
    for (Work& work : pair.kept) {
      if (work.head->text == work.base->text) continue;
      base.addEdited(work.baseModule->name, *work.base, *work.head, work);
      head.addEdited(pair.name(), *work.head, *work.base, work);
    }
    for (const Declaration* gone : pair.removed) base.unmatched[{pair.name(), gone->name}] = gone;
    for (const AddedDeclaration& added : pair.added) {
      head.unmatched[{pair.name(), added.declaration->name}] = added.declaration;
    }
  }
  for (ModulePair& pair : pairs) {
    for (const Declaration* gone : pair.removed) {
      if (Work* work = base.workServedBy(pair.name(), gone)) work->baseHelpers.push_back(gone);
    }
    for (AddedDeclaration& added : pair.added) {
      Work* work = head.workServedBy(pair.name(), added.declaration);
      added.isHelper = work != nullptr;
      if (added.isHelper) work->headHelpers.push_back(added.declaration);
    }
  }
  for (const auto& [name, work] : head.edited) foldIntoOwner(name.first, *work, head);
  for (ModulePair& pair : pairs) {
    if (!pair.edited) continue;
    std::erase_if(pair.kept, [](const Work& work) { return work.base == nullptr; });
  }
}

}  // namespace benchwarmer
