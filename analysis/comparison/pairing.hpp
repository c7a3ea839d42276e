#pragma once

#include <vector>

#include "analysis/comparison/comparison.hpp"

// Finds what in the head is the same thing as in the base. All pointers lead into the two runs.
namespace benchwarmer {

struct DeclarationPair {
  const Declaration* base = nullptr;
  const Declaration* head = nullptr;
  const Module* baseModule = nullptr;  // Another one than its pair's, if it moved.
};

struct ModulePair : ModuleChange {
  std::vector<DeclarationPair> kept;  // Those that moved in, too.
  std::vector<const Declaration*> added;
  std::vector<const Declaration*> removed;
  // Most modules were carried over, and theirs are not listed as kept: there is nothing to judge.
  bool sameCosts = false;
  bool lostDeclarations = false;  // Removed, or moved out.

  bool gainedDeclarations() const;
};

// One pair for each module name, in order of name.
std::vector<ModulePair> pairRuns(const Run& base, const Run& head);

Location locate(const Module& module, const Declaration* declaration = nullptr);

}  // namespace benchwarmer
