#include "analysis/formats/line_reader.hpp"

#include <fmt/format.h>

#include "analysis/support/error.hpp"

namespace benchwarmer {

std::optional<std::string_view> LineReader::next() {
  straddling_.clear();
  std::string_view line;
  for (;;) {
    const size_t end = chunk_.find('\n');
    line = chunk_.substr(0, end);
    if (straddling_.size() + line.size() > kMaxLineBytes) {
      throw LimitError(fmt::format("a line is longer than {} MiB", kMaxLineBytes >> 20));
    }
    if (end != std::string_view::npos) {
      chunk_.remove_prefix(end + 1);
      if (!straddling_.empty()) line = straddling_.append(line);
      break;
    }
    straddling_.append(line);
    chunk_ = source_();
    if (chunk_.empty()) {
      if (straddling_.empty()) return std::nullopt;
      line = straddling_;
      break;
    }
  }
  if (line.ends_with('\r')) line.remove_suffix(1);
  return line;
}

}  // namespace benchwarmer
