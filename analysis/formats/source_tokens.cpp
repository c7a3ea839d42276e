#include "analysis/formats/source_tokens.hpp"

#include <algorithm>
#include <cctype>

#include "analysis/support/text.hpp"

namespace benchwarmer {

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
  if (rest_.starts_with("'\\")) return 4;
  if (rest_.front() == '\'') return rest_.size() > 2 && rest_[2] == '\'' ? 3 : 1;
  size_t end = 0;
  if (rest_.front() == '"') {
    for (end = 1; end < rest_.size() && rest_[end] != '"'; ++end) {
      if (rest_[end] == '\\') ++end;
    }
    return end + 1;
  }
  for (; end < rest_.size() && isNameByte(rest_[end]); ++end) {
    if (rest_.substr(end).starts_with(kOpenQuote)) {
      end = std::min(rest_.find(kCloseQuote, end), rest_.size());
    }
  }
  return std::max<size_t>(end, 1);
}

}  // namespace benchwarmer
