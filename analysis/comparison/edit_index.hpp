#pragma once

#include <map>
#include <set>
#include <string_view>
#include <vector>

#include "analysis/comparison/paired_runs.hpp"

namespace benchwarmer {

// Leads from what a trace saw back to the part of the change that is behind it.
class EditIndex {
 public:
  EditIndex() = default;
  explicit EditIndex(const PairedRuns& runs);

  // The changed declaration that defines the constant, or else a changed `attribute` command that
  // names it. Null if there is none.
  const ChangedDeclaration* behindConstant(const ConstantCount& constant) const;

  // The changed macros and elaborators of the step's tactic; or, if no one typed that tactic there,
  // the edited declaration whose default argument it is.
  std::vector<const ChangedDeclaration*> behindStep(const Cause& cause) const;

  bool isNewlyImported(std::string_view module) const { return newImports_.contains(module); }

  // Whether one of those edits can do harm that no count shows, as an option or a macro can. The
  // declarations in `seen` are accounted for.
  bool mayActUnseen(const EditSet& edits, const std::set<const ChangedDeclaration*>& seen) const;

  // What `simp` may have gained from those edits, by name: their simprocs and new theorems. Nothing
  // if there are over `most`.
  std::map<std::string_view, const ChangedDeclaration*> possibleSimpRulesAmong(const EditSet& edits,
                                                                               size_t most) const;

 private:
  struct Entry : ChangedDeclaration {
    EditSet edit;
  };
  using ByWord = std::multimap<std::string_view, size_t>;

  void add(const ChangedDeclaration& changed, const EditSet& edit, bool moduleHasMetaCode);

  std::vector<Entry> entries_;
  ByWord byName_;
  ByWord editedByLastName_;
  ByWord attributesByName_;
  ByWord metaCodeByWord_;
  std::vector<size_t> unseenActors_;
  ByWord possibleSimpRules_;
  std::set<std::string_view> newImports_;
  EditSet beyondDeclarations_;
};

}  // namespace benchwarmer
