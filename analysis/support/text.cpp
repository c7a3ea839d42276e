#include "analysis/support/text.hpp"

#include <fmt/format.h>
#include <utf8cpp/utf8.h>

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <cctype>
#include <charconv>
#include <cmath>

namespace benchwarmer {

std::string_view trim(std::string_view text) {
  constexpr std::string_view kSpace = " \t\r\n";
  const size_t first = text.find_first_not_of(kSpace);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(kSpace) - first + 1);
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (size_t end = 0; (end = text.find(separator)) != std::string_view::npos;) {
    parts.push_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  parts.push_back(text);
  return parts;
}

std::vector<std::string> splitCommas(std::string_view list) {
  std::vector<std::string> items;
  for (const std::string_view item : split(list, ',')) {
    if (!trim(item).empty()) items.emplace_back(trim(item));
  }
  return items;
}

std::vector<std::string_view> splitLines(std::string_view text) {
  std::vector<std::string_view> lines = split(text, '\n');
  if (lines.back().empty()) lines.pop_back();
  for (std::string_view& line : lines) {
    if (line.ends_with('\r')) line.remove_suffix(1);
  }
  return lines;
}

bool consumePrefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

std::string toLower(std::string_view text) {
  return boost::to_lower_copy(std::string(text), std::locale::classic());
}

std::string replaceAll(std::string_view text, std::string_view from, std::string_view to) {
  return boost::replace_all_copy(std::string(text), from, to);
}

size_t findInvalidUtf8(std::string_view text) {
  // Most text is ASCII, which is far quicker to tell.
  unsigned char bits = 0;
  for (const char byte : text) bits |= byte;
  if (bits < 0x80) return std::string_view::npos;
  const auto* invalid = utf8::find_invalid(text.begin(), text.end());
  return invalid == text.end() ? std::string_view::npos : invalid - text.begin();
}

std::string toValidUtf8(std::string_view text) {
  if (findInvalidUtf8(text) == std::string_view::npos) return std::string(text);
  // utfcpp throws on a sequence that the end of input cuts short, so the input never ends on one.
  const std::string padded = std::string(text) + ' ';
  std::string valid;
  utf8::replace_invalid(padded.begin(), padded.end(), std::back_inserter(valid));
  valid.pop_back();
  return valid;
}

std::string shorten(std::string_view text, size_t maxBytes) {
  if (text.size() <= maxBytes) return std::string(text);
  constexpr std::string_view kEllipsis = "…";
  size_t end = maxBytes - std::min(maxBytes, kEllipsis.size());
  while (end > 0 && (static_cast<unsigned char>(text[end]) & 0xC0) == 0x80) --end;
  return std::string(text.substr(0, end)).append(kEllipsis);
}

std::string percentEncode(std::string_view text, std::string_view keep) {
  std::string encoded;
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    const bool unreserved = std::isalnum(byte) != 0 || c == '-' || c == '.' || c == '_' || c == '~';
    if (unreserved || keep.find(c) != std::string_view::npos) {
      encoded += c;
    } else {
      encoded += fmt::format("%{:02X}", byte);
    }
  }
  return encoded;
}

std::optional<double> parseNumber(std::string_view text) {
  double value = 0;
  const char* end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, value);
  if (error != std::errc() || stop != end || !std::isfinite(value)) return std::nullopt;
  return value;
}

}  // namespace benchwarmer
