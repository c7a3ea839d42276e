#pragma once

#include <cstdint>
#include <string_view>

namespace benchwarmer {

// A digest that is short enough for any reader of JSON. It tells accidents apart, not forgeries.
using Fingerprint = int64_t;

// Never 0, which stands for the unknown.
Fingerprint fingerprintOf(std::string_view bytes);

}  // namespace benchwarmer
