#include "analysis/comparison/paired_runs.hpp"

#include <algorithm>
#include <unordered_set>

namespace benchwarmer {
namespace {

const Declaration* soleChangeIn(const ModulePair& pair) {
  if (pair.base == nullptr || pair.lostDeclarations ||
      !importsBeyond(*pair.head, *pair.base).empty() ||
      !importsBeyond(*pair.base, *pair.head).empty()) {
    return nullptr;
  }
  std::vector<const Declaration*> changed;
  changed.reserve(pair.added.size());
  for (const AddedDeclaration& added : pair.added) changed.push_back(added.declaration);
  for (const Work& work : pair.kept) {
    if (work.head->text == 0) return nullptr;
    if (!work.hasSameText() || work.baseModule != pair.base) changed.push_back(work.head);
    changed.insert(changed.end(), work.headHelpers.begin(), work.headHelpers.end());
  }
  return changed.size() == 1 ? changed.front() : nullptr;
}

}  // namespace

PairedRuns::PairedRuns(const Run& baseRun, const Run& headRun)
    : base(baseRun),
      head(headRun),
      inHeartbeats(base.format == RunFormat::native && head.format == RunFormat::native),
      graph(importGraphOf(head)),
      pairs(pairModules(base, head)),
      pairOfHead(head.modules.size()),
      edits_(head.modules.size()) {
  // Classic lists only slow declarations and ours lists all, so the two lists cannot be matched.
  if (base.format == head.format && shareDeclarations(base, head)) {
    pairDeclarations(pairs, head.format);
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
    edits_[headIndexOf(pair)].set(nameableEdits_.size() % EditSet().size());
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
    const auto& [module, declaration] = nameableEdits_[bit];
    if (!edits[bit] || declaration == nullptr) continue;
    return Cause{
        .constant = declaration->name, .range = rangeOf(*module, *declaration), .share = 1};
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
