#pragma once

#include <map>
#include <string>
#include <vector>

#include "analysis/fix/check/selection.hpp"
#include "runner/fix/scope.hpp"
#include "runner/fix/surveyor.hpp"
#include "runner/measure/measured_tree.hpp"
#include "runner/measure/shadow.hpp"

namespace benchwarmer::fix {

// A shadow of the working tree, where edits are built. The user's files and build are left alone.
// What it is given must outlive it.
class PatchedCopy {
 public:
  PatchedCopy(const MeasuredTree& original, const std::vector<EditableFile>& subjects);

  // Drops proposals until the rest build without a fault, with all that is downstream of them.
  // Returns the run of that build, which means nothing if none is left.
  Run settle(EditSelection& selection);

  // In that build.
  int rebuiltModules() const { return rebuiltModules_; }

 private:
  void write(const std::vector<Proposal>& proposals);
  Run build(std::vector<std::string> targets);
  std::vector<Fault> inspect(const Run& after);

  const MeasuredTree& original_;
  const std::vector<EditableFile>& subjects_;
  Surveyor surveyor_;
  Shadow shadow_;
  Workspace workspace_;
  std::map<std::string, std::string> faultless_;  // By module, Lake's hash of what was inspected.
  int rebuiltModules_ = 0;
};

}  // namespace benchwarmer::fix
