#include "bot/routes/query.hpp"

#include <fmt/format.h>

#include <cmath>

#include "analysis/support/error.hpp"
#include "analysis/support/text.hpp"
#include "config/repository_config.hpp"

namespace benchwarmer {

std::optional<size_t> countParameter(const http::IncomingRequest& request, std::string_view name,
                                     size_t largest) {
  if (request.query(name).empty()) return std::nullopt;
  const double number = parseNumber(trim(request.query(name))).value_or(0);
  if (number < 1 || number > static_cast<double>(largest) || number != std::floor(number)) {
    throw InputError(fmt::format("{} must be a whole number from 1 to {}", name, largest));
  }
  return static_cast<size_t>(number);
}

Thresholds requestedThresholds(const http::IncomingRequest& request) {
  const auto read = [&](const char* name, auto parse) -> std::optional<double> {
    if (request.query(name).empty()) return std::nullopt;
    const std::optional<double> value = parse(request.query(name));
    if (value && *value >= 0) return value;
    throw http::Error(400, fmt::format("{} must be a number from 0 up", name));
  };
  return {.relative = read("threshold", parsePercentage).value_or(Thresholds().relative),
          .floor = read("floor", parseNumber)};
}

}  // namespace benchwarmer
