#include <utf8cpp/utf8.h>

#include <algorithm>

#include "analysis/report/document.hpp"
#include "analysis/report/printable.hpp"
#include "analysis/support/text.hpp"

namespace benchwarmer::report {
namespace {

struct Painted {
  std::string bytes;
  size_t width = 0;
};

struct TerminalBlock {
  bool colour;

  Painted paint(const Text& text) const {
    Painted result;
    for (const Span& span : text) {
      const std::string words = printable(span.text);
      const std::string_view style = span.style == Span::Style::code     ? "\033[36m"
                                     : span.style == Span::Style::strong ? "\033[1m"
                                     : span.style == Span::Style::worse  ? "\033[31m"
                                     : span.style == Span::Style::better ? "\033[32m"
                                                                         : "";
      result.bytes += colour && !style.empty() ? std::string(style) + words + "\033[0m" : words;
      result.width += utf8::unchecked::distance(words.begin(), words.end());
    }
    return result;
  }

  std::string operator()(const Paragraph& paragraph) const {
    return paint(paragraph.text).bytes + "\n";
  }
  std::string operator()(const Warning& warning) const {
    return paint({{"Warning: ", Span::Style::worse}}).bytes + paint(warning.text).bytes + "\n";
  }
  std::string operator()(const Verbatim& verbatim) const {
    return "    " + replaceAll(printable(verbatim.text, true), "\n", "\n    ") + "\n";
  }
  std::string operator()(const Table& table) const {
    std::vector<std::vector<Painted>> lines(1);
    for (const Column& column : table.columns) lines[0].push_back(paint({strong(column.title)}));
    for (const Row& row : table.rows) {
      std::vector<Painted>& line = lines.emplace_back();
      for (const Text& cell : row) line.push_back(paint(cell));
      line.resize(table.columns.size());
    }
    std::vector<size_t> widths(table.columns.size());
    for (const auto& line : lines) {
      for (size_t i = 0; i < line.size(); ++i) widths[i] = std::max(widths[i], line[i].width);
    }
    std::string result;
    for (const auto& line : lines) {
      for (size_t i = 0; i < line.size(); ++i) {
        const std::string padding(widths[i] - line[i].width, ' ');
        result += "  ";
        result += table.columns[i].numeric ? padding + line[i].bytes : line[i].bytes + padding;
      }
      result.erase(result.find_last_not_of(' ') + 1).push_back('\n');
    }
    if (table.omittedRows > 0) result += "  " + describeOmitted(table.omittedRows) + "\n";
    return result;
  }
};

}  // namespace

std::string toTerminal(const Document& document, bool colour) {
  const TerminalBlock render{colour};
  std::string result = document.title.empty() ? "" : render(Paragraph{{strong(document.title)}});
  for (const Section& section : document.sections) {
    if (section.blocks.empty()) continue;
    if (!section.title.empty()) result += "\n" + render(Paragraph{{strong(section.title)}});
    for (const Block& block : section.blocks) {
      if (&block != section.blocks.data()) result += "\n";
      result += std::visit(render, block);
    }
  }
  return result;
}

}  // namespace benchwarmer::report
