#pragma once

#include <vector>

#include "runner/project/workspace.hpp"

namespace benchwarmer {

// Lake goes by content, so touching a file rebuilds nothing, and we never edit a source. These are
// the .olean files of the modules of `sources`, and of all that import them.
// The project must have been built. Throws InputError for a file that is none of its modules.
std::vector<fs::path> productsStaleAfterTouching(const Workspace& workspace,
                                                 const std::vector<fs::path>& sources);

}  // namespace benchwarmer
