#include "analysis/comparison/edit_index.hpp"

#include <algorithm>
#include <array>

#include "analysis/formats/source_tokens.hpp"
#include "analysis/support/text.hpp"

namespace benchwarmer {
namespace {

// A command goes by its first words, which are all that a run keeps of its text.
std::vector<std::string_view> wordsOfHeading(std::string_view heading) {
  std::vector<std::string_view> words;
  SourceTokens tokens(heading);
  for (std::string_view word; !(word = tokens.nextAtom()).empty();) {
    if (word.size() > 2 && word.starts_with('"')) word = trim(word.substr(1, word.size() - 2));
    words.push_back(word);
  }
  return words;
}

std::string_view lastNameOf(std::string_view name) {
  return name.substr(name.rfind('.') + 1);
}

bool isMetaCode(const Declaration& declaration) {
  constexpr std::array<std::string_view, 6> kWords{"macro",      "macro_rules", "elab",
                                                   "elab_rules", "simproc",     "dsimproc"};
  return declaration.kind == DeclarationKind::command &&
         std::ranges::any_of(wordsOfHeading(declaration.name), [&](std::string_view word) {
           return std::ranges::count(kWords, word) > 0;
         });
}

}  // namespace

EditIndex::EditIndex(const PairedRuns& runs) {
  if (!builtAlike(runs.base, runs.head)) beyondDeclarations_.set();
  for (const ModulePair& pair : runs.pairs) {
    if (!pair.edited || pair.head == nullptr || pair.head->kind != StepKind::lean) continue;
    const EditSet edit = runs.ownEditOf(pair);
    if (pair.base != nullptr && changesMoreThanDeclarations(pair)) {
      beyondDeclarations_ |= edit;
      for (const Import* added : importsBeyond(*pair.head, *pair.base)) {
        newImports_.insert(added->module);
      }
    }
    const bool hasMetaCode = std::ranges::any_of(pair.head->declarations, isMetaCode);
    for (const ChangedDeclaration& changed : changedDeclarationsIn(pair)) {
      add(changed, edit, hasMetaCode);
    }
  }
}

void EditIndex::add(const ChangedDeclaration& changed, const EditSet& edit,
                    bool moduleHasMetaCode) {
  const size_t index = entries_.size();
  entries_.push_back({changed, edit});
  const Declaration& declaration = changed.latest();
  if (declaration.kind != DeclarationKind::command) {
    byName_.emplace(declaration.name, index);
    if (changed.base != nullptr && changed.head != nullptr &&
        (changed.head->statement == 0 || changed.head->statement != changed.base->statement)) {
      editedByLastName_.emplace(lastNameOf(declaration.name), index);
    }
    const bool isProof = declaration.kind == DeclarationKind::proof;
    if (isProof && changed.base == nullptr) possibleSimpRules_.emplace(declaration.name, index);
    if (!isProof && moduleHasMetaCode && changed.base != nullptr) unseenActors_.push_back(index);
    return;
  }
  // `#check`, `#guard` and their like leave nothing behind.
  if (declaration.name.starts_with('#')) return;
  unseenActors_.push_back(index);
  const std::vector<std::string_view> words = wordsOfHeading(declaration.name);
  const bool isSimproc =
      declaration.name.starts_with("simproc ") || declaration.name.starts_with("dsimproc ");
  if ((isSimproc || declaration.name.starts_with("grind_pattern ")) && words.size() > 1) {
    // The other words are the terms that it matches.
    attributesByName_.emplace(words[1], index);
    if (isSimproc && changed.head != nullptr) possibleSimpRules_.emplace(words[1], index);
  } else if (isMetaCode(declaration)) {
    for (const std::string_view word : words) metaCodeByWord_.emplace(word, index);
  } else if (declaration.name.starts_with("attribute")) {
    for (const std::string_view word : words) attributesByName_.emplace(word, index);
  }
}

const ChangedDeclaration* EditIndex::behindConstant(const ConstantCount& constant) const {
  // What Lean makes for a declaration extends its name, as `foo.eq_1` and `foo._proof_1` do.
  for (std::string_view name = constant.name;;) {
    const auto [first, last] = byName_.equal_range(name);
    for (auto entry = first; entry != last; ++entry) {
      const Entry& changed = entries_[entry->second];
      const bool mayBeNamesake = changed.latest().isPrivate && !constant.module.empty() &&
                                 constant.module != changed.pair->name();
      if (!mayBeNamesake) return &changed;
    }
    // An attribute may leave out any namespaces that are open.
    for (std::string_view ending = name;; ending.remove_prefix(ending.find('.') + 1)) {
      const auto attribute = attributesByName_.find(ending);
      if (attribute != attributesByName_.end()) return &entries_[attribute->second];
      if (ending.find('.') == std::string_view::npos) break;
    }
    const size_t dot = name.rfind('.');
    const std::string_view part = name.substr(dot + 1);
    const bool isMade = part.starts_with('_') || part.starts_with("match_") || part == "eq_def" ||
                        (part.starts_with("eq_") && parseNumber(part.substr(3)));
    if (dot == std::string_view::npos || !isMade) return nullptr;
    name = name.substr(0, dot);
  }
}

std::vector<const ChangedDeclaration*> EditIndex::behindStep(const Cause& cause) const {
  const std::string_view tactic = cause.activity;
  // Lean's own tactics for these two are extended under other names.
  const std::string_view word = tactic == kTerminationActivity ? "decreasing_trivial"
                                : tactic == "get_elem_tactic"  ? "get_elem_tactic_extensible"
                                                               : tactic;
  std::vector<const ChangedDeclaration*> found;
  const auto [first, last] = metaCodeByWord_.equal_range(word);
  for (auto entry = first; entry != last; ++entry) found.push_back(&entries_[entry->second]);
  const bool isTyped =
      cause.stepText.starts_with(tactic) || tactic == kTermActivity || tactic == kSearchActivity;
  const auto callee = editedByLastName_.find(lastNameOf(SourceTokens(cause.stepText).nextAtom()));
  if (!isTyped && callee != editedByLastName_.end()) found.push_back(&entries_[callee->second]);
  return found;
}

bool EditIndex::mayActUnseen(const EditSet& edits,
                             const std::set<const ChangedDeclaration*>& seen) const {
  return (edits & beyondDeclarations_).any() ||
         std::ranges::any_of(unseenActors_, [&](size_t index) {
           return (entries_[index].edit & edits).any() && !seen.contains(&entries_[index]);
         });
}

std::map<std::string_view, const ChangedDeclaration*> EditIndex::possibleSimpRulesAmong(
    const EditSet& edits, size_t most) const {
  std::map<std::string_view, const ChangedDeclaration*> found;
  for (const auto& [name, index] : possibleSimpRules_) {
    if ((entries_[index].edit & edits).any()) found.emplace(name, &entries_[index]);
    if (found.size() > most) return {};
  }
  return found;
}

}  // namespace benchwarmer
