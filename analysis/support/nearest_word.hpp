#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace benchwarmer {

// The candidate that `word` is most likely a misspelling of, if any is close.
std::optional<std::string> nearestWord(std::string_view word,
                                       const std::vector<std::string_view>& candidates);

}  // namespace benchwarmer
