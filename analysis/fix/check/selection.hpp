#pragma once

#include <map>
#include <string>
#include <vector>

#include "analysis/fix/check/faults.hpp"
#include "analysis/fix/proposal.hpp"

namespace benchwarmer::fix {

// The proposals that are still in the running, as one build after another finds fault with some.
class EditSelection {
 public:
  // `before` is the run of the unedited project, and must outlive this.
  EditSelection(const Run& before, std::vector<Proposal> proposals);

  // Those to build together. One that clashes with a better one waits until that is dropped.
  std::vector<Proposal> active() const;

  // Drops at least one, and says which and why.
  std::vector<std::string> dropFor(const std::vector<Fault>& faults);
  void dropImports();

  // The declarations whose edits save too little in the patched build.
  std::vector<Fault> idleEdits(const Run& after) const;

  // The active ones with the heartbeats that they save in that build. Edits to one declaration
  // share its saving in proportion to what they saved when they were tried.
  std::vector<Proposal> priced(const Run& after) const;

 private:
  std::vector<size_t> activeIndices() const;
  std::vector<size_t> pinnedBy(const Fault& fault) const;
  std::vector<size_t> suspectedFor(const Fault& fault) const;
  Saving savingIn(const Proposal& proposal, const Run& after) const;

  const Run& before_;
  std::vector<Proposal> proposals_;
};

// By path.
std::map<std::string, std::vector<Edit>> editsByFile(const std::vector<Proposal>& proposals);

}  // namespace benchwarmer::fix
