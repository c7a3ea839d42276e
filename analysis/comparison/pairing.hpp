#pragma once

#include <vector>

#include "analysis/comparison/comparison.hpp"
#include "analysis/model/contents.hpp"

// Finds what in the head is the same work as in the base. All pointers lead into the two runs.
namespace benchwarmer {

// One declaration on both sides, perhaps under another name or in another module.
struct Work {
  const Declaration* base = nullptr;
  const Declaration* head = nullptr;
  const Module* baseModule = nullptr;
  // Declarations that serve only this one, and that came or went with its edit.
  std::vector<const Declaration*> baseHelpers;
  std::vector<const Declaration*> headHelpers;

  // False also where the run does not tell.
  bool hasSameText() const { return head->text != 0 && head->text == base->text; }
};

struct AddedDeclaration {
  const Declaration* declaration = nullptr;
  bool isHelper = false;  // Of some work, and so no new code.
};

struct ModulePair : ModuleChange {
  std::vector<Work> kept;  // Those that moved in, too.
  std::vector<AddedDeclaration> added;
  std::vector<const Declaration*> removed;
  // Most modules were carried over, and theirs are not listed as kept: there is nothing to judge.
  bool sameCosts = false;
  bool listsDeclarations = false;
  bool gainedDeclarations = false;  // Added, or moved in.
  bool lostDeclarations = false;    // Removed, or moved out.

  const std::string& name() const { return (head != nullptr ? head : base)->name; }
  bool onBothSides() const { return base != nullptr && head != nullptr; }
  bool leavesAlone(const Work& work) const {
    return work.hasSameText() || (!edited && work.baseModule == base);
  }
};

// One pair for each module name, in order of name.
std::vector<ModulePair> pairModules(const Run& base, const Run& head);

void pairDeclarations(std::vector<ModulePair>& pairs, const RunContents& contents);

// Gives each edited declaration the helpers that belong to it.
void attachHelpers(std::vector<ModulePair>& pairs);

Location locate(const Module& module, const Declaration* declaration = nullptr);

}  // namespace benchwarmer
