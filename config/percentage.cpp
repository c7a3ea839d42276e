#include <fmt/format.h>

#include <boost/algorithm/string/trim.hpp>
#include <charconv>
#include <cmath>

#include "config/repository_config.hpp"

namespace benchwarmer {

std::optional<double> parsePercentage(std::string_view text) {
  std::string digits = boost::trim_copy(std::string(text));
  if (digits.ends_with('%')) digits.pop_back();
  boost::trim_right(digits);
  double percent = 0;
  const char* end = digits.data() + digits.size();
  const auto [stop, error] = std::from_chars(digits.data(), end, percent);
  if (error != std::errc() || stop != end || !std::isfinite(percent) || percent < 0) return {};
  return percent / 100;
}

std::string whyPercentageIsAmbiguous(std::string_view text) {
  const double percent = parsePercentage(text).value_or(0) * 100;
  if (percent == 0 || percent >= 1 || text.find('%') != text.npos) return "";
  return fmt::format(R"(written "{0:g}%" or "{1:g}%": {0:g} could mean either)", percent,
                     percent * 100);
}

}  // namespace benchwarmer
