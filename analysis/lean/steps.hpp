#pragma once

#include <string_view>

#include "analysis/lean/profile.hpp"

namespace benchwarmer::lean {

// Gives each node that our plugin marked its place in `source`, as its author thinks of it: what a
// macro expands to is the macro's work, and a term is its tactic's. A mark that makes no sense is
// passed over, since the module's own code can write any.
void placeSteps(Profile& nodes, std::string_view source);

}  // namespace benchwarmer::lean
