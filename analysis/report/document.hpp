#pragma once

#include <string>
#include <string_view>
#include <variant>
#include <vector>

// A report before it takes a form. It holds plain text only: each renderer does its own escaping.
namespace benchwarmer::report {

struct Span {
  enum class Style { plain, code, strong, worse, better };

  Span(std::string words, Style look = Style::plain, std::string target = "")
      : text(std::move(words)), style(look), url(std::move(target)) {}
  Span(const char* words) : text(words) {}

  std::string text;
  Style style = Style::plain;
  std::string url;
};

inline Span code(std::string text, std::string url = "") {
  return {std::move(text), Span::Style::code, std::move(url)};
}
inline Span strong(std::string text) {
  return {std::move(text), Span::Style::strong};
}
inline Span link(std::string text, std::string url) {
  return {std::move(text), Span::Style::plain, std::move(url)};
}

using Text = std::vector<Span>;

inline void append(Text& text, const Text& more) {
  text.insert(text.end(), more.begin(), more.end());
}

using Row = std::vector<Text>;

struct Column {
  std::string title;
  bool numeric = false;
};

struct Table {
  std::vector<Column> columns;
  std::vector<Row> rows;
  size_t omittedRows = 0;
  std::string list;  // The name of the site's list that holds every row, if there is one.
};

struct Paragraph {
  Text text;
};

struct Warning {
  Text text;
};

// Another program's output.
struct Verbatim {
  std::string text;
};

using Block = std::variant<Paragraph, Warning, Table, Verbatim>;

struct Section {
  std::string title;  // Empty for the opening section.
  bool folded = false;
  std::vector<Block> blocks;
};

struct Document {
  std::string title;  // Names in it stand between backticks.
  std::vector<Section> sections;
};

Text titleText(std::string_view title);

// Leaves a poster room for a marker and a note.
inline constexpr size_t kMaxMarkdownBytes = 64'000;

// Drops table rows, and says how many, until the result fits.
std::string toMarkdown(const Document& document, size_t maxBytes = kMaxMarkdownBytes);
std::string toMarkdown(const Text& text);

std::string toTerminal(const Document& document, bool colour);

}  // namespace benchwarmer::report
