#pragma once

#include <string_view>

#include "analysis/model/run.hpp"

namespace benchwarmer::testing {

// A run from a line a module: "B 2.5s <A slow=4000 quick=30 rest=100 edited". `<` imports, `=`
// gives a declaration's heartbeats, `rest` is the remainder, and `edited` changes the source.
Run runFromText(std::string_view text);

}  // namespace benchwarmer::testing
