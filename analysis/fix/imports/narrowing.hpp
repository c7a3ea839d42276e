#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "analysis/fix/imports/shake.hpp"
#include "analysis/fix/imports/visibility.hpp"
#include "analysis/fix/source_text.hpp"

namespace benchwarmer::fix {

// All that is known of a project's imports.
struct ImportFacts {
  Survey survey;  // With the needs of each of the run's modules.
  std::vector<lean::Header> unbuiltFiles;
  // By module. Empty if `lake shake` does not apply, as without the module system.
  std::optional<std::map<std::string, Shaken>> shaken;
};

// Narrows imports one after another. No narrowing needs another, nor any edit downstream.
class ImportNarrower {
 public:
  ImportNarrower(Run run, const ImportFacts& facts);

  // Those that are worth making in one module. They count as made from then on.
  std::vector<Proposal> propose(const Module& module, const SourceText& source);

  // What the narrowing saves after those made so far, among which it then counts.
  Saving make(const std::string& module, const Narrowing& narrowing);

  // How many were held back because a file that is not built might need the import.
  int heldBack() const { return heldBack_; }

 private:
  std::optional<Narrowing> narrow(const Module& module, const Import& import) const;
  Saving savingOf(const Run& narrowed, const Loss& loss) const;
  bool isWorthMaking(const Saving& saving, const Loss& loss) const;

  Run run_;  // With the narrowings so far.
  const ImportFacts& facts_;
  ImportVisibility visibility_;
  double pathSeconds_ = 0;
  double rebuildSeconds_ = 0;
  int heldBack_ = 0;
};

// One figure to rank edits of imports by.
double secondsSavedBy(const Saving& saving);

}  // namespace benchwarmer::fix
