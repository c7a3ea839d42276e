#pragma once

#include <set>
#include <string>
#include <vector>

#include "analysis/fix/edit.hpp"
#include "analysis/model/run.hpp"

namespace benchwarmer::fix {

// A proof that saves less is not worth a reviewer's time.
inline constexpr double kLeastHeartbeats = rowOf(Metric::heartbeats).leastChange;

// One import of a module gives way to others, or to none.
struct Narrowing {
  Import dropped;
  std::vector<Import> added;
};

// An edit that has yet to be built.
struct Proposal {
  Edit edit;
  std::string module;
  // An error between these lines of the unedited file is this edit's fault.
  int firstLine = 0;
  int lastLine = 0;
  double expectedHeartbeats = 0;  // What it should save.
  bool replacesWholeProof = false;

  // For an edit of imports: the change, and the modules that then see less.
  Narrowing narrowing;
  std::set<std::string> affected;
};

// For an edit within a declaration.
inline Proposal proposalFor(Edit edit, const Module& module, const Declaration& declaration) {
  edit.declaration = declaration.name;
  return {std::move(edit), module.name, declaration.line, declaration.endLine};
}

// Null if the module has none of that name.
inline const Declaration* declarationNamed(const Module& module, std::string_view name) {
  for (const Declaration& declaration : module.declarations) {
    if (declaration.name == name) return &declaration;
  }
  return nullptr;
}

}  // namespace benchwarmer::fix
