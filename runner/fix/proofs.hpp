#pragma once

#include <chrono>
#include <set>
#include <string>
#include <vector>

#include "analysis/fix/proposal.hpp"
#include "runner/fix/scope.hpp"
#include "runner/measure/measured_tree.hpp"

namespace benchwarmer::fix {

using Deadline = std::chrono::time_point<std::chrono::steady_clock, std::chrono::duration<double>>;

struct ProofFindings {
  std::vector<Proposal> proposals;
  std::vector<std::string> notes;
};

// Tries cheaper tactics, in the files with the dearest proofs first. At the deadline or an
// interrupt, it returns what it has.
ProofFindings searchProofs(MeasuredTree& tree, const std::vector<EditableFile>& subjects,
                           const std::set<std::string>& newDeclarations, Deadline deadline);

}  // namespace benchwarmer::fix
