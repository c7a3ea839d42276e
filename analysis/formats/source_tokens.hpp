#pragma once

#include <string_view>
#include <vector>

namespace benchwarmer {

inline constexpr std::string_view kOpenQuote = "«";
inline constexpr std::string_view kCloseQuote = "»";

// Splits at each `separator` that stands outside «quotes».
std::vector<std::string_view> splitOutsideQuotes(std::string_view text, char separator);

bool isNameByte(char c);

// Lean source as tokens, without comments. A bracketed group is one token.
class SourceTokens {
 public:
  explicit SourceTokens(std::string_view text) : rest_(text) {}

  // Empty at the end.
  std::string_view next();
  // The same, but a bracket is a token by itself.
  std::string_view nextAtom();
  std::string_view peek() const { return SourceTokens(*this).next(); }
  std::string_view rest() const { return rest_; }

 private:
  void advance(size_t bytes);
  void skipSpaceAndComments();
  size_t atomLength() const;

  std::string_view rest_;
};

}  // namespace benchwarmer
