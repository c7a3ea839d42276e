#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace benchwarmer {

// Seconds since 1970, UTC.
using UnixTime = int64_t;

UnixTime currentTime();
std::string formatTimestamp(UnixTime time);  // 2027-01-02T06:00:00Z
std::string formatDate(UnixTime time);       // 2027-01-02

// ISO 8601, ending in Z or an offset. A fraction of a second is dropped.
std::optional<UnixTime> parseTimestamp(std::string_view text);

}  // namespace benchwarmer
