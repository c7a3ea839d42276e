#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace benchwarmer {

// Views returned here point into the argument.
std::string_view trim(std::string_view text);
std::vector<std::string_view> split(std::string_view text, char separator);

// The items of a list as people type it: trimmed, and without the empty ones.
std::vector<std::string> splitCommas(std::string_view list);
// Lines without their LF or CRLF. A final line end does not start another line.
std::vector<std::string_view> splitLines(std::string_view text);

// Drops `prefix` from the front of `text` if it is there.
bool consumePrefix(std::string_view& text, std::string_view prefix);

std::string toLower(std::string_view text);
std::string replaceAll(std::string_view text, std::string_view from, std::string_view to);

// The offset of the first invalid sequence, or npos.
size_t findInvalidUtf8(std::string_view text);

// Invalid sequences become U+FFFD.
std::string toValidUtf8(std::string_view text);

// At most `maxBytes` bytes, cut between characters and ending in "…" if cut.
std::string shorten(std::string_view text, size_t maxBytes);

// Escapes all but unreserved characters and those in `keep`.
std::string percentEncode(std::string_view text, std::string_view keep = "");

// The whole text must be one finite number.
std::optional<double> parseNumber(std::string_view text);

}  // namespace benchwarmer
