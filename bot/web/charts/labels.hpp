#pragma once

#include <string_view>

namespace benchwarmer::web {

// Of `A.B.C`, the last two are `B.C`.
inline std::string_view lastPartsOf(std::string_view name, int parts) {
  size_t dot = name.size();
  while (parts-- > 0 && dot != std::string_view::npos && dot > 0) dot = name.rfind('.', dot - 1);
  return dot == std::string_view::npos ? name : name.substr(dot + 1);
}

}  // namespace benchwarmer::web
