#include "analysis/formats/console_text.hpp"

#include <algorithm>

#include "analysis/support/text.hpp"

namespace benchwarmer {

std::string_view plainLine(std::string_view line, std::string& buffer) {
  constexpr std::string_view kEscape = "\x1b[";
  consumePrefix(line, "\xEF\xBB\xBF");
  if (line.find(kEscape) == std::string_view::npos) return line;
  buffer.clear();
  for (size_t at = 0; (at = line.find(kEscape)) != std::string_view::npos;) {
    buffer.append(line.substr(0, at));
    const size_t finalByte = line.find_first_not_of("0123456789;?", at + kEscape.size());
    line.remove_prefix(std::min(finalByte, line.size() - 1) + 1);
  }
  return buffer.append(line);
}

std::string_view consumeBracketed(std::string_view& text) {
  const size_t end = text.starts_with('[') ? text.find(']') : std::string_view::npos;
  if (end == std::string_view::npos) return {};
  const std::string_view inside = text.substr(1, end - 1);
  text = trim(text.substr(end + 1));
  return inside;
}

}  // namespace benchwarmer
