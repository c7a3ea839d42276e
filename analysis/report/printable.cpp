#include "analysis/report/printable.hpp"

#include <utf8cpp/utf8.h>

#include "analysis/report/units.hpp"
#include "analysis/support/text.hpp"

namespace benchwarmer::report {

std::string printable(std::string_view text, bool keepLines) {
  const std::string valid = toValidUtf8(shorten(text, keepLines ? 3000 : 600));
  std::string clean;
  for (auto at = valid.begin(); at != valid.end();) {
    const uint32_t character = utf8::unchecked::next(at);
    const bool control = character < 0x20 || (character >= 0x7F && character < 0xA0) ||
                         (character >= 0x2028 && character <= 0x202E) ||
                         (character >= 0x2066 && character <= 0x2069);
    const bool kept = !control || (keepLines && character == '\n');
    utf8::unchecked::append(kept ? character : ' ', std::back_inserter(clean));
  }
  return clean;
}

std::string describeOmitted(size_t rows) {
  return counted(rows, "more row") + " not shown.";
}

}  // namespace benchwarmer::report
