#include "analysis/comparison/pairing.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <optional>
#include <tuple>
#include <unordered_map>

namespace benchwarmer {
namespace {

// A declaration that has no twin of the same name and text in its own module.
struct Stray {
  ModulePair* pair = nullptr;
  const Declaration* declaration = nullptr;  // Null once it is matched.
};

// What two strays must agree on to be the same work.
struct Likeness {
  enum Content { anything, text, statement, bulk };
  bool module = false;
  bool name = false;
  Content content = anything;
};

// Surest first. A theorem that kept its name and statement is itself, wherever its proof went.
constexpr std::array<Likeness, 10> kLikenesses{{{true, true, Likeness::statement},
                                                {false, true, Likeness::text},
                                                {false, true, Likeness::statement},
                                                {true, false, Likeness::text},
                                                {true, false, Likeness::statement},
                                                {true, true, Likeness::anything},
                                                {false, false, Likeness::text},
                                                {false, false, Likeness::statement},
                                                {false, true, Likeness::anything},
                                                {true, false, Likeness::bulk}}};

using StrayKey = std::tuple<const ModulePair*, Fingerprint, std::string_view>;

// Renaming many things at once changes the text of those that mention each other, but neither its
// length nor its cost. Small declarations agree on both by chance.
Fingerprint bulkFingerprintOf(const Declaration& declaration) {
  constexpr double kStepsOfCost = 100;
  const double cost = declaration.heartbeats.value_or(0);
  if (declaration.tokens == 0 || cost < rowOf(Metric::heartbeats).leastChange) return 0;
  return (Fingerprint{declaration.tokens} << 16) + std::lround(std::log(cost) * kStepsOfCost);
}

std::optional<StrayKey> keyOf(const Stray& stray, const Likeness& likeness) {
  if (stray.declaration == nullptr) return std::nullopt;
  const Declaration& declaration = *stray.declaration;
  const Fingerprint content = likeness.content == Likeness::text        ? declaration.text
                              : likeness.content == Likeness::statement ? declaration.statement
                              : likeness.content == Likeness::bulk ? bulkFingerprintOf(declaration)
                                                                   : 0;
  const bool hasLocalName = declaration.isPrivate || declaration.kind == DeclarationKind::command;
  if (likeness.content == Likeness::anything ? hasLocalName && !likeness.module : content == 0) {
    return std::nullopt;
  }
  return StrayKey(likeness.module ? stray.pair : nullptr, content,
                  likeness.name ? std::string_view(declaration.name) : "");
}

// Where the sides have different numbers of look-alikes, there is no telling which is which.
void matchStrays(std::vector<Stray>& gone, std::vector<Stray>& come, const Likeness& likeness) {
  std::map<StrayKey, std::pair<std::vector<Stray*>, std::vector<Stray*>>> alike;
  for (Stray& stray : gone) {
    if (const auto key = keyOf(stray, likeness)) alike[*key].first.push_back(&stray);
  }
  for (Stray& stray : come) {
    const auto key = keyOf(stray, likeness);
    const auto found = key ? alike.find(*key) : alike.end();
    if (found != alike.end()) found->second.second.push_back(&stray);
  }
  for (const auto& [key, sides] : alike) {
    if (sides.first.size() != sides.second.size()) continue;
    for (size_t i = 0; i < sides.first.size(); ++i) {
      Stray& before = *sides.first[i];
      Stray& after = *sides.second[i];
      after.pair->kept.push_back({before.declaration, after.declaration, before.pair->base});
      if (before.pair != after.pair) {
        before.pair->lostDeclarations = after.pair->gainedDeclarations = true;
      }
      before.declaration = after.declaration = nullptr;
    }
  }
}

void pairTwins(ModulePair& pair, std::vector<Stray>& gone, std::vector<Stray>& come) {
  const auto listOf = [](const Module* module) {
    return module != nullptr ? module->declarations : SharedList<Declaration>();
  };
  const SharedList<Declaration> before = listOf(pair.base);
  const SharedList<Declaration> after = listOf(pair.head);
  pair.sameCosts =
      !pair.edited && pair.base->heartbeats == pair.head->heartbeats && before == after;
  if (pair.sameCosts) return;
  pair.kept.reserve(after.size());
  const auto areTwins = [](const Declaration& one, const Declaration& other) {
    return one.text == other.text && one.name == other.name;
  };
  size_t same = 0;
  for (; same < std::min(before.size(), after.size()) && areTwins(before[same], after[same]);
       ++same) {
    pair.kept.push_back({&before[same], &after[same], pair.base});
  }
  std::unordered_map<std::string_view, const Declaration*> unmatched;
  for (size_t i = same; i < before.size(); ++i) unmatched[before[i].name] = &before[i];
  for (size_t i = same; i < after.size(); ++i) {
    const auto match = unmatched.find(after[i].name);
    if (match != unmatched.end() && areTwins(*match->second, after[i])) {
      pair.kept.push_back({match->second, &after[i], pair.base});
      unmatched.erase(match);
    } else {
      come.push_back({&pair, &after[i]});
    }
  }
  for (size_t i = same; i < before.size(); ++i) {
    if (unmatched.contains(before[i].name)) gone.push_back({&pair, &before[i]});
  }
}

bool hasDeclarationList(const Module* module, const RunContents& contents) {
  if (module == nullptr) return true;
  return contents.everyDeclaration ? module->heartbeats.has_value() : !module->declarations.empty();
}

}  // namespace

std::vector<ModulePair> pairModules(const Run& base, const Run& head) {
  std::vector<ModulePair> pairs;
  const bool tellsEdits = contentsOf(base).sourceHashes && contentsOf(head).sourceHashes;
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
    pair.edited =
        !pair.onBothSides() || (tellsEdits && pair.base->sourceHash != pair.head->sourceHash);
    pairs.push_back(std::move(pair));
  }
  return pairs;
}

void pairDeclarations(std::vector<ModulePair>& pairs, const RunContents& contents) {
  std::vector<Stray> gone;
  std::vector<Stray> come;
  for (ModulePair& pair : pairs) {
    pair.listsDeclarations =
        hasDeclarationList(pair.base, contents) && hasDeclarationList(pair.head, contents);
    if (pair.listsDeclarations) pairTwins(pair, gone, come);
  }
  for (const Likeness& likeness : kLikenesses) matchStrays(gone, come, likeness);
  for (const Stray& stray : gone) {
    if (stray.declaration == nullptr) continue;
    stray.pair->removed.push_back(stray.declaration);
    stray.pair->lostDeclarations = true;
  }
  for (const Stray& stray : come) {
    if (stray.declaration == nullptr) continue;
    stray.pair->added.push_back({stray.declaration});
    stray.pair->gainedDeclarations = true;
  }
}

Location locate(const Module& module, const Declaration* declaration) {
  if (declaration == nullptr) return {module.name, "", module.path};
  return {module.name, declaration->name, module.path, declaration->line};
}

}  // namespace benchwarmer
