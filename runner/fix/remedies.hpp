#pragma once

#include <vector>

#include "analysis/fix/edit.hpp"
#include "runner/fix/scope.hpp"
#include "runner/measure/measured_tree.hpp"

namespace benchwarmer::fix {

// `head` is the working tree, whose run must be complete, and `base` may be null. The budget or
// Ctrl-C ends the search for tactics, and what it had found is still built.
Remedies findRemedies(MeasuredTree& head, const MeasuredTree* base,
                      const std::vector<EditableFile>& subjects, double budgetSeconds);

// Edits the user's files. Throws, before it writes any, if one has changed since it was measured.
void applyRemedies(const Project& project, const std::vector<EditableFile>& subjects,
                   const Remedies& remedies);

}  // namespace benchwarmer::fix
