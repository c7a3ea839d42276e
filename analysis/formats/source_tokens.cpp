#include "analysis/formats/source_tokens.hpp"

#include <algorithm>
#include <cctype>
#include <string>

#include "analysis/support/text.hpp"

namespace benchwarmer {
namespace {

constexpr size_t kLongestQuotedName = 400;

// Of the literal at the front of `text`; 1 for a mark that opens none, as in `f '' s`.
size_t characterLength(std::string_view text) {
  constexpr size_t kLongest = 8;
  size_t end = 2;
  if (text.starts_with("'\\")) {
    end = text.substr(0, kLongest).find('\'', 3);
  } else {
    while (end < text.size() && (text[end] & 0xC0) == 0x80) ++end;
  }
  return end < text.size() && text[end] == '\'' ? end + 1 : 1;
}

// 0 if `text` does not begin with a string.
size_t stringLength(std::string_view text, bool interpolated) {
  if (text.starts_with('r')) {
    const size_t quote = text.find_first_not_of('#', 1);
    if (quote == std::string_view::npos || text[quote] != '"') return 0;
    const size_t close = text.find('"' + std::string(quote - 1, '#'), quote + 1);
    return close == std::string_view::npos ? text.size() : close + quote;
  }
  if (!text.starts_with('"')) return 0;
  int depth = 0;
  bool inInnerString = false;
  for (size_t end = 1; end < text.size(); ++end) {
    if (text[end] == '\\') {
      ++end;
    } else if (text[end] == '"') {
      if (depth == 0) return end + 1;
      inInnerString = !inInnerString;
    } else if (interpolated && !inInnerString) {
      depth = std::max(depth + (text[end] == '{' ? 1 : text[end] == '}' ? -1 : 0), 0);
    }
  }
  return text.size();
}

}  // namespace

std::vector<std::string_view> splitOutsideQuotes(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  size_t start = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    if (text.substr(at).starts_with(kOpenQuote)) {
      at = std::min(text.find(kCloseQuote, at), text.size());
    } else if (text[at] == separator) {
      parts.push_back(text.substr(start, at - start));
      start = at + 1;
    }
  }
  parts.push_back(text.substr(start));
  return parts;
}

bool isNameByte(char c) {
  const auto byte = static_cast<unsigned char>(c);
  return byte >= 0x80 || std::isalnum(byte) != 0 ||
         std::string_view("_.'!?`#").find(c) != std::string_view::npos;
}

std::string_view SourceTokens::next() {
  skipSpaceAndComments();
  const std::string_view start = rest_;
  int depth = 0;
  while (!rest_.empty()) {
    const char first = rest_.front();
    if (first == '(' || first == '[' || first == '{') ++depth;
    if (first == ')' || first == ']' || first == '}') --depth;
    advance(atomLength());
    if (depth <= 0) break;
    skipSpaceAndComments();
  }
  return start.substr(0, start.size() - rest_.size());
}

std::string_view SourceTokens::nextAtom() {
  skipSpaceAndComments();
  const std::string_view atom = rest_.substr(0, rest_.empty() ? 0 : atomLength());
  advance(atom.size());
  return atom;
}

void SourceTokens::advance(size_t bytes) {
  rest_.remove_prefix(std::min(bytes, rest_.size()));
}

void SourceTokens::skipSpaceAndComments() {
  for (size_t depth = 0; !rest_.empty();) {
    if (consumePrefix(rest_, "/-")) {
      ++depth;
    } else if (depth > 0 && consumePrefix(rest_, "-/")) {
      --depth;
    } else if (depth == 0 && rest_.starts_with("--")) {
      advance(rest_.find('\n'));
    } else if (depth > 0 || std::isspace(static_cast<unsigned char>(rest_.front())) != 0) {
      advance(1);
    } else {
      return;
    }
  }
}

size_t SourceTokens::atomLength() const {
  if (rest_.starts_with(":=")) return 2;
  if (rest_.front() == '\'') return characterLength(rest_);
  if (const size_t length = stringLength(rest_, false); length > 0) return length;
  size_t end = 0;
  for (; end < rest_.size() && isNameByte(rest_[end]); ++end) {
    if (!rest_.substr(end).starts_with(kOpenQuote)) continue;
    const size_t close = rest_.substr(end, kLongestQuotedName).find(kCloseQuote);
    if (close != std::string_view::npos) end += close;
  }
  // As in s!"{f "x"}", whose braces hold code.
  if (end > 0 && rest_[end - 1] == '!') end += stringLength(rest_.substr(end), true);
  return std::max<size_t>(end, 1);
}

}  // namespace benchwarmer
