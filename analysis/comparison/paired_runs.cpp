#include "analysis/comparison/paired_runs.hpp"

#include <algorithm>
#include <unordered_set>

#include "analysis/model/contents.hpp"

namespace benchwarmer {
namespace {

std::optional<ChangedDeclaration> soleChangeIn(const ModulePair& pair) {
  if (pair.base == nullptr || pair.lostDeclarations || changesMoreThanDeclarations(pair)) {
    return std::nullopt;
  }
  const std::vector<ChangedDeclaration> changed = changedDeclarationsIn(pair);
  const bool tellsTexts =
      std::ranges::all_of(pair.kept, [](const Work& work) { return work.head->text != 0; });
  return tellsTexts && changed.size() == 1 ? std::optional(changed.front()) : std::nullopt;
}

int tokensOutsideDeclarations(const Module& module) {
  int64_t tokens = module.tokens;
  int lastEnd = -1;
  for (const Declaration& declaration : module.declarations) {
    // The members of a `mutual` block share one text.
    if (declaration.endLine != lastEnd) tokens -= declaration.tokens;
    lastEnd = declaration.endLine;
  }
  return module.tokens == 0 ? 0 : static_cast<int>(std::max<int64_t>(tokens, -1));
}

}  // namespace

std::vector<ChangedDeclaration> changedDeclarationsIn(const ModulePair& pair) {
  std::vector<ChangedDeclaration> changed;
  changed.reserve(pair.added.size() + pair.removed.size());
  for (const auto& added : pair.added) changed.push_back({&pair, nullptr, added.declaration});
  for (const Declaration* removed : pair.removed) changed.push_back({&pair, removed, nullptr});
  for (const Work& work : pair.kept) {
    if (!work.hasSameText() || work.baseModule != pair.base) {
      changed.push_back({&pair, work.base, work.head});
    }
  }
  return changed;
}

bool changesMoreThanDeclarations(const ModulePair& pair) {
  return !importsBeyond(*pair.head, *pair.base).empty() ||
         !importsBeyond(*pair.base, *pair.head).empty() ||
         tokensOutsideDeclarations(*pair.base) != tokensOutsideDeclarations(*pair.head);
}

Cause causeOf(const ChangedDeclaration& changed) {
  const Module& module = *changed.pair->head;
  if (changed.head == nullptr) {
    return {.constant = changed.base->name, .range = {module.path}, .edit = ConstantEdit::removed};
  }
  return {.constant = changed.head->name,
          .range = rangeOf(module, *changed.head),
          .edit = changed.base == nullptr ? ConstantEdit::added : ConstantEdit::edited};
}

PairedRuns::PairedRuns(const Run& baseRun, const Run& headRun)
    : base(baseRun),
      head(headRun),
      inHeartbeats(contentsOf(base).heartbeats && contentsOf(head).heartbeats),
      graph(importGraphOf(head)),
      pairs(pairModules(base, head)),
      pairOfHead(head.modules.size()),
      edits_(head.modules.size()) {
  // A list of the slow declarations cannot be matched with a list of all.
  if (contentsOf(base).everyDeclaration == contentsOf(head).everyDeclaration &&
      shareDeclarations(base, head)) {
    pairDeclarations(pairs, contentsOf(head));
    attachHelpers(pairs);
  }
  for (const ModulePair& pair : pairs) {
    if (pair.head != nullptr) pairOfHead[headIndexOf(pair)] = &pair;
  }
  traceEdits();
}

void PairedRuns::traceEdits() {
  if (!builtAlike(base, head)) {
    std::ranges::fill(edits_, EditSet().set());
    return;
  }
  for (const ModulePair& pair : pairs) {
    if (!pair.edited || pair.head == nullptr || pair.head->kind != StepKind::lean) continue;
    bitOfEdit_[&pair] = nameableEdits_.size() % EditSet().size();
    edits_[headIndexOf(pair)] = ownEditOf(pair);
    nameableEdits_.push_back({pair.head, soleChangeIn(pair)});
  }
  if (nameableEdits_.size() > EditSet().size()) nameableEdits_.clear();
  for (const size_t module : graph.order) {
    for (const ImportGraph::Edge& edge : graph.imports[module]) {
      edits_[module] |= edits_[edge.module];
    }
  }
}

const ModulePair* PairedRuns::find(std::string_view module) const {
  const auto found = std::ranges::lower_bound(pairs, module, {}, &ModulePair::name);
  return found != pairs.end() && found->name() == module ? &*found : nullptr;
}

EditSet PairedRuns::ownEditOf(const ModulePair& pair) const {
  const auto bit = bitOfEdit_.find(&pair);
  return bit == bitOfEdit_.end() ? EditSet() : EditSet().set(bit->second);
}

bool PairedRuns::followsAnotherEdit(const ModulePair& pair) const {
  return editsReaching(pair).count() > (pair.edited ? 1U : 0U);
}

std::vector<std::string> PairedRuns::namesOf(const EditSet& edits) const {
  constexpr size_t kMostNamed = 3;
  std::vector<std::string> names;
  if (edits.count() > kMostNamed) return names;
  for (size_t bit = 0; bit < nameableEdits_.size(); ++bit) {
    if (edits[bit]) names.push_back(nameableEdits_[bit].module->name);
  }
  return names;
}

std::optional<Cause> PairedRuns::soleChangeAmong(const EditSet& edits) const {
  for (size_t bit = 0; edits.count() == 1 && bit < nameableEdits_.size(); ++bit) {
    const std::optional<ChangedDeclaration>& changed = nameableEdits_[bit].soleChange;
    if (!edits[bit] || !changed) continue;
    Cause cause = causeOf(*changed);
    cause.share = 1;
    cause.blame = Blame::onlyChange;
    return cause;
  }
  return std::nullopt;
}

bool shareDeclarations(const Run& base, const Run& head) {
  return base.detail == head.detail && head.detail != Detail::modules;
}

bool wasMeasuredAgain(const ModulePair& pair) {
  return pair.onBothSides() && pair.base->wallSeconds != pair.head->wallSeconds;
}

std::vector<const Import*> importsBeyond(const Module& module, const Module& other) {
  std::unordered_set<std::string_view> known;
  for (const Import& import : other.imports) known.insert(import.module);
  std::vector<const Import*> beyond;
  for (const Import& import : module.imports) {
    if (known.insert(import.module).second) beyond.push_back(&import);
  }
  return beyond;
}

SourceRange rangeOf(const Module& module, const Declaration& declaration) {
  return {module.path, declaration.line, std::max(declaration.line, declaration.endLine)};
}

Cause importCause(const Module& importer, const Import& import, bool inHead) {
  const int line = inHead ? import.line : 0;
  return {std::string(kImportActivity), import.module, {importer.path, line, line}};
}

}  // namespace benchwarmer
