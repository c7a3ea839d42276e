#include "analysis/comparison/pairing.hpp"

#include <algorithm>
#include <unordered_map>

namespace benchwarmer {
namespace {

std::vector<ModulePair> pairModules(const Run& base, const Run& head) {
  std::vector<ModulePair> pairs;
  auto before = base.modules.begin();
  auto after = head.modules.begin();
  while (before != base.modules.end() || after != head.modules.end()) {
    const auto order = before == base.modules.end()  ? std::strong_ordering::greater
                       : after == head.modules.end() ? std::strong_ordering::less
                                                     : before->name <=> after->name;
    ModulePair pair;
    if (std::is_lteq(order)) pair.base = &*before++;
    if (std::is_gteq(order)) pair.head = &*after++;
    // What a partial run did not reach was neither added nor removed.
    if ((!pair.base && !base.failure.empty()) || (!pair.head && !head.failure.empty())) continue;
    pair.edited = !pair.base || !pair.head ||
                  (base.format == head.format && pair.base->sourceHash != pair.head->sourceHash);
    pairs.push_back(std::move(pair));
  }
  return pairs;
}

bool listsDeclarations(const Module* module, RunFormat format) {
  if (module == nullptr) return true;
  return format == RunFormat::classic ? !module->declarations.empty()
                                      : module->heartbeats.has_value();
}

void pairDeclarations(ModulePair& pair) {
  const auto listOf = [](const Module* module) {
    return module != nullptr ? module->declarations : SharedList<Declaration>();
  };
  const SharedList<Declaration> before = listOf(pair.base);
  const SharedList<Declaration> after = listOf(pair.head);
  pair.sameCosts =
      !pair.edited && pair.base->heartbeats == pair.head->heartbeats && before == after;
  if (pair.sameCosts) return;
  pair.kept.reserve(after.size());
  size_t same = 0;
  for (; same < std::min(before.size(), after.size()) && before[same].name == after[same].name;
       ++same) {
    pair.kept.push_back({&before[same], &after[same], pair.base});
  }
  std::unordered_map<std::string_view, const Declaration*> unmatched;
  for (size_t i = same; i < before.size(); ++i) unmatched[before[i].name] = &before[i];
  for (size_t i = same; i < after.size(); ++i) {
    if (const auto match = unmatched.extract(after[i].name)) {
      pair.kept.push_back({match.mapped(), &after[i], pair.base});
    } else {
      pair.added.push_back(&after[i]);
    }
  }
  for (size_t i = same; i < before.size(); ++i) {
    if (unmatched.contains(before[i].name)) pair.removed.push_back(&before[i]);
  }
  pair.lostDeclarations = !pair.removed.empty();
}

// Private names can stand in several modules, so only a name that left exactly one has moved.
void pairMovedDeclarations(std::vector<ModulePair>& pairs) {
  std::unordered_map<std::string_view, DeclarationPair> departed;
  for (const ModulePair& pair : pairs) {
    for (const Declaration* declaration : pair.removed) {
      const auto [entry, isFirst] =
          departed.emplace(declaration->name, DeclarationPair{declaration, nullptr, pair.base});
      if (!isFirst) entry->second.base = nullptr;
    }
  }
  for (ModulePair& pair : pairs) {
    std::erase_if(pair.added, [&](const Declaration* declaration) {
      const auto found = departed.find(declaration->name);
      if (found == departed.end() || !found->second.base || found->second.head) return false;
      found->second.head = declaration;
      pair.kept.push_back(found->second);
      return true;
    });
  }
  for (ModulePair& pair : pairs) {
    std::erase_if(pair.removed, [&](const Declaration* declaration) {
      return departed.at(declaration->name).head != nullptr;
    });
  }
}

}  // namespace

bool ModulePair::gainedDeclarations() const {
  return !added.empty() || std::ranges::any_of(kept, [&](const DeclarationPair& declaration) {
    return declaration.baseModule != base;
  });
}

std::vector<ModulePair> pairRuns(const Run& base, const Run& head) {
  std::vector<ModulePair> pairs = pairModules(base, head);
  // Classic lists only slow declarations and ours lists all, so the two lists cannot be matched.
  if (base.format != head.format) return pairs;
  for (ModulePair& pair : pairs) {
    if (listsDeclarations(pair.base, base.format) && listsDeclarations(pair.head, head.format)) {
      pairDeclarations(pair);
    }
  }
  pairMovedDeclarations(pairs);
  return pairs;
}

Location locate(const Module& module, const Declaration* declaration) {
  if (declaration == nullptr) return {module.name, "", module.path};
  return {module.name, declaration->name, module.path, declaration->line};
}

}  // namespace benchwarmer
