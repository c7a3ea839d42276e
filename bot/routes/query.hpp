#pragma once

#include <optional>
#include <string_view>

#include "analysis/comparison/comparison.hpp"
#include "bot/http/message.hpp"

// Query parameters that several routes take. Each throws for a bad value, naming it.
namespace benchwarmer {

// A whole number from 1 to `largest`, if given.
std::optional<size_t> countParameter(const http::IncomingRequest& request, std::string_view name,
                                     size_t largest = 1'000'000'000);

// From `threshold` and `floor`, which a details link carries unless they are the defaults.
Thresholds requestedThresholds(const http::IncomingRequest& request);

}  // namespace benchwarmer
