#pragma once

#include "analysis/model/evidence.hpp"

namespace benchwarmer {

// Sorts the modules. Throws InputError for a repeated module, an import cycle, or a figure that is
// negative or beyond any real build. All else in analysis/ relies on its having been called.
void normalise(Run& run);
void normalise(Artifact& artifact);

}  // namespace benchwarmer
