#include <fmt/format.h>

#include <algorithm>

#include "analysis/report/document.hpp"
#include "analysis/report/printable.hpp"
#include "analysis/support/text.hpp"

namespace benchwarmer::report {
namespace {

constexpr std::string_view kZeroWidthSpace = "\u200B";

// Backslashes do not stop GitHub from linking `@name`, `#1`, `:emoji:` or a URL; a gap does.
std::string escapeProse(std::string_view text, bool insideHtml = false) {
  std::string escaped;
  for (size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == '<' || c == '>' || c == '&') {
      escaped += c == '<' ? "&lt;" : c == '>' ? "&gt;" : "&amp;";
      continue;
    }
    if (!insideHtml && std::string_view("\\`*_[]|~$#").find(c) != std::string_view::npos) {
      escaped += '\\';
    }
    escaped += c;
    const char next = i + 1 < text.size() ? text[i + 1] : ' ';
    const bool startsLink = c == '@' || c == '#' || text.substr(0, i + 1).ends_with("www") ||
                            (c == ':' && next != ' ' && (next < '0' || next > '9'));
    if (startsLink) escaped += kZeroWidthSpace;
  }
  return escaped;
}

std::string fenceFor(std::string_view text, size_t least) {
  size_t run = 0;
  for (const char c : text) {
    run = c == '`' ? run + 1 : 0;
    least = std::max(least, run + 1);
  }
  return std::string(least, '`');
}

std::string spanToMarkdown(const Span& span, bool inTable) {
  std::string text = printable(span.text);
  if (trim(text).empty()) return text;
  std::string result;
  if (span.style == Span::Style::code) {
    const std::string fence = fenceFor(text, 1);
    result = fmt::format("{0}{1}{2}{1}{0}", fence, fence.size() > 1 ? " " : "",
                         inTable ? replaceAll(text, "|", "\\|") : text);
  } else {
    const bool bold = span.style == Span::Style::strong || span.style == Span::Style::worse;
    result = bold ? "**" + escapeProse(trim(text)) + "**" : escapeProse(text);
  }
  if (span.url.empty()) return result;
  return fmt::format("[{}]({})", result, percentEncode(span.url, ":/?#&=%+!,;@"));
}

std::string textToMarkdown(const Text& text, bool inTable) {
  std::string result;
  for (const Span& span : text) {
    const std::string next = spanToMarkdown(span, inTable);
    // Side by side, these would read as a longer fence or as an image.
    if ((result.ends_with('`') && next.starts_with('`')) ||
        (result.ends_with('!') && next.starts_with('['))) {
      result += kZeroWidthSpace;
    }
    result += next;
  }
  return result;
}

struct MarkdownBlock {
  size_t maxRows;

  std::string operator()(const Paragraph& paragraph) const { return toMarkdown(paragraph.text); }
  std::string operator()(const Warning& warning) const {
    return "> ⚠️ " + toMarkdown(warning.text);
  }
  std::string operator()(const Verbatim& verbatim) const {
    const std::string text = printable(verbatim.text, true);
    return fmt::format("{0}text\n{1}\n{0}", fenceFor(text, 3), text);
  }
  std::string operator()(const Table& table) const {
    std::string result = "|";
    std::string rule = "\n|";
    for (const Column& column : table.columns) {
      result += " " + escapeProse(printable(column.title)) + " |";
      rule += column.numeric ? "--:|" : "---|";
    }
    result += rule;
    const size_t shown = std::min(maxRows, table.rows.size());
    for (size_t i = 0; i < shown; ++i) {
      result += "\n|";
      for (const Text& cell : table.rows[i]) result += " " + textToMarkdown(cell, true) + " |";
    }
    const size_t omitted = table.omittedRows + table.rows.size() - shown;
    return omitted > 0 ? result + "\n\n" + describeOmitted(omitted) : result;
  }
};

// Blocks that would pass `maxBytes` are left out whole, so no fence or fold is ever cut open.
std::string renderMarkdown(const Document& document, size_t maxRows, size_t maxBytes) {
  constexpr size_t kRoomToClose = 100;
  std::string result;
  if (!document.title.empty()) result = "### " + toMarkdown(titleText(document.title)) + "\n";
  bool cut = false;
  for (const Section& section : document.sections) {
    const std::string title = escapeProse(printable(section.title), section.folded);
    const std::string opening = section.folded  ? "\n<details><summary>" + title + "</summary>\n"
                                : title.empty() ? ""
                                                : "\n#### " + title + "\n";
    std::string body;
    for (const Block& block : section.blocks) {
      const std::string next = "\n" + std::visit(MarkdownBlock{maxRows}, block) + "\n";
      const size_t size = result.size() + opening.size() + body.size() + next.size();
      if (size + kRoomToClose > maxBytes) {
        cut = true;
      } else {
        body += next;
      }
    }
    if (!body.empty()) result += opening + body + (section.folded ? "\n</details>\n" : "");
  }
  return cut ? result + "\nThe rest does not fit here.\n" : result;
}

}  // namespace

Text titleText(std::string_view title) {
  const std::vector<std::string_view> pieces = split(title, '`');
  if (pieces.size() % 2 == 0) return {std::string(title)};
  Text text;
  for (const std::string_view piece : pieces) {
    text.emplace_back(std::string(piece),
                      text.size() % 2 == 0 ? Span::Style::plain : Span::Style::code);
  }
  return text;
}

std::string toMarkdown(const Text& text) {
  return textToMarkdown(text, false);
}

std::string toMarkdown(const Document& document, size_t maxBytes) {
  // No row is shorter than this, so more rows than these could never fit.
  constexpr size_t kShortestRow = 8;
  for (size_t rows = maxBytes / kShortestRow; rows > 0; rows = rows * 2 / 3) {
    std::string whole = renderMarkdown(document, rows, SIZE_MAX);
    if (whole.size() <= maxBytes) return whole;
  }
  return renderMarkdown(document, 0, maxBytes);
}

}  // namespace benchwarmer::report
