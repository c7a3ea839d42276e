#pragma once

#include "analysis/model/evidence.hpp"

namespace benchwarmer {

// Sorts the modules, and shortens messages and names that Lean made if they are past their bounds.
// Throws InputError for anything listed twice, an import cycle, a figure that is negative or beyond
// any real build, and any other text or list that is past its bound in bounds.hpp. All else in
// analysis/ relies on its having been called.
void normalise(Run& run);
void normalise(Artifact& artifact);

}  // namespace benchwarmer
