#pragma once

#include <algorithm>
#include <string_view>
#include <vector>

#include "analysis/support/text.hpp"
#include "bot/web/view/html.hpp"

namespace benchwarmer::web {

// The last two parts of a module's name. The style sheet drops the first where there is no room.
inline Html shortLabel(std::string_view name) {
  constexpr size_t kMaxPartBytes = 40;
  const size_t facet = std::min(name.find(':'), name.size());  // As in `Main:c.o`.
  const std::vector<std::string_view> parts = split(name.substr(0, facet), '.');
  const std::string_view folder = parts.size() > 1 ? parts[parts.size() - 2] : "";
  return fill("label",
              {{"folder", shorten(folder, kMaxPartBytes)},
               {"name", shorten(name.substr(facet - parts.back().size()), kMaxPartBytes)}});
}

}  // namespace benchwarmer::web
