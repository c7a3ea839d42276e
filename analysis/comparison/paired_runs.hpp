#pragma once

#include <bitset>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/comparison/pairing.hpp"
#include "analysis/model/import_graph.hpp"

namespace benchwarmer {

// Which of the edits can have reached a module. After a sweeping change, several share a bit.
using EditSet = std::bitset<256>;

struct ChangedDeclaration {
  const ModulePair* pair = nullptr;
  const Declaration* base = nullptr;  // Null if it is new.
  const Declaration* head = nullptr;  // Null if it was removed.

  const Declaration& latest() const { return head != nullptr ? *head : *base; }
};

// Those of the head's module that came, went, moved in or were edited.
std::vector<ChangedDeclaration> changedDeclarationsIn(const ModulePair& pair);

// Whether the edit also changed what is no declaration, such as an import or a `set_option`.
bool changesMoreThanDeclarations(const ModulePair& pair);

// Names the declaration, with its place and what was done to it.
Cause causeOf(const ChangedDeclaration& changed);

// Two runs side by side: what every rule of the judge starts from.
class PairedRuns {
 public:
  PairedRuns(const Run& baseRun, const Run& headRun);

  const ModulePair* find(std::string_view module) const;

  // These take a pair that has a head.
  size_t headIndexOf(const ModulePair& pair) const { return pair.head - head.modules.data(); }
  // The edits among the module and its imports. A bump of Lean or a dependency reaches them all.
  const EditSet& editsReaching(const ModulePair& pair) const { return edits_[headIndexOf(pair)]; }
  // Empty unless the module was edited.
  EditSet ownEditOf(const ModulePair& pair) const;
  bool followsAnotherEdit(const ModulePair& pair) const;

  // The edited modules, if they are few enough to be worth naming and nothing else changed.
  std::vector<std::string> namesOf(const EditSet& edits) const;

  // If these edits changed a single declaration and nothing else, it is the cause of what followed.
  std::optional<Cause> soleChangeAmong(const EditSet& edits) const;

  const Run& base;
  const Run& head;
  const bool inHeartbeats;
  const ImportGraph graph;  // Of the head.
  std::vector<ModulePair> pairs;
  std::vector<const ModulePair*> pairOfHead;  // By index in the head. Null past a partial base.

 private:
  void traceEdits();

  std::vector<EditSet> edits_;
  struct Edit {
    const Module* module = nullptr;
    std::optional<ChangedDeclaration> soleChange;
  };
  std::map<const ModulePair*, size_t> bitOfEdit_;
  std::vector<Edit> nameableEdits_;  // By bit.
};

// Whether both runs bill declarations, and in the same way.
bool shareDeclarations(const Run& base, const Run& head);

// Whether the module's figures are not just the base's, carried over.
bool wasMeasuredAgain(const ModulePair& pair);

// The imports of `module` that `other` lacks.
std::vector<const Import*> importsBeyond(const Module& module, const Module& other);

SourceRange rangeOf(const Module& module, const Declaration& declaration);
Cause importCause(const Module& importer, const Import& import, bool inHead);

}  // namespace benchwarmer
