#pragma once

#include <string_view>

namespace benchwarmer::web {

// How many times narrower a chart is on a phone.
inline constexpr double kPhoneShrinkage = 3.3;

// As many of a name's last components as fit `percent` of a wide screen's chart. May be empty.
inline std::string_view fittingName(std::string_view name, double percent) {
  while (static_cast<double>(name.size() + 1) > percent * 1.6) {
    const size_t dot = name.find('.');
    if (dot == std::string_view::npos) return "";
    name.remove_prefix(dot + 1);
  }
  return name;
}

}  // namespace benchwarmer::web
