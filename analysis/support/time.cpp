#include "analysis/support/time.hpp"

#include <fmt/chrono.h>

#include <cstring>
#include <ctime>

namespace benchwarmer {

UnixTime currentTime() {
  return std::time(nullptr);
}

std::string formatTimestamp(UnixTime time) {
  return fmt::format("{:%Y-%m-%dT%H:%M:%SZ}", fmt::gmtime(time));
}

std::string formatDate(UnixTime time) {
  return fmt::format("{:%Y-%m-%d}", fmt::gmtime(time));
}

std::optional<UnixTime> parseTimestamp(std::string_view text) {
  std::tm fields{};
  const std::string terminated(text);
  const char* end = strptime(terminated.c_str(), "%Y-%m-%dT%H:%M:%S", &fields);
  if (end == nullptr) return std::nullopt;
  if (*end == '.' || *end == ',') {
    const size_t digits = std::strspn(end + 1, "0123456789");
    if (digits > 0) end += 1 + digits;
  }
  end = strptime(end, "%z", &fields);
  if (end == nullptr || *end != '\0') return std::nullopt;
  const long offset = fields.tm_gmtoff;
  return timegm(&fields) - offset;
}

}  // namespace benchwarmer
