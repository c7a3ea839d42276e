#pragma once

#include <string_view>
#include <vector>

namespace benchwarmer::lean {

// The line, from 1, of the first token of each command, or 0 where it cannot be told. A profile has
// no positions, so this goes by the commands' order and by their text as Lean printed it, whose
// spacing and comments differ. The text is empty for a command that Lean could not print.
std::vector<int> locateCommands(std::string_view source,
                                const std::vector<std::string_view>& printed);

}  // namespace benchwarmer::lean
