#include "bot/web/view/report_html.hpp"

#include <fmt/format.h>

#include "analysis/report/units.hpp"
#include "analysis/support/text.hpp"
#include "bot/web/urls.hpp"
#include "bot/web/view/table.hpp"

namespace benchwarmer::web {
namespace {

constexpr size_t kMaxSpanBytes = 400;
constexpr size_t kMaxVerbatimBytes = 8000;

std::string styled(const report::Span& span) {
  using Style = report::Span::Style;
  std::string text = escape(shorten(span.text, kMaxSpanBytes)).markup;
  switch (span.style) {
    case Style::code:
      return "<code>" + replaceAll(replaceAll(text, ".", ".<wbr>"), "_", "_<wbr>") + "</code>";
    case Style::strong:
      return "<strong>" + text + "</strong>";
    case Style::worse:
      return "<span class=\"worse\">" + text + "</span>";
    case Style::better:
      return "<span class=\"better\">" + text + "</span>";
    case Style::plain:
      break;
  }
  return text;
}

bool isWebAddress(std::string_view url) {
  return url.starts_with("https://") || url.starts_with("http://") || url.starts_with('/') ||
         url.starts_with('?') || url.starts_with('#');
}

TableCell cellOf(const report::Text& text) {
  constexpr size_t kLongestFigureBytes = 10;
  size_t bytes = 0;
  for (const report::Span& span : text) bytes += span.text.size();
  return {toHtml(text), bytes == 0, bytes > kLongestFigureBytes};
}

Html blockHtml(const report::Table& table) {
  using Kind = TableColumn::Kind;
  std::vector<TableColumn> columns;
  columns.reserve(table.columns.size());
  for (const report::Column& column : table.columns) {
    columns.push_back({column.title, column.numeric ? Kind::figure : Kind::words});
  }
  std::vector<std::vector<TableCell>> rows;
  for (const report::Row& row : table.rows) {
    std::vector<TableCell>& cells = rows.emplace_back();
    for (const report::Text& text : row) cells.push_back(cellOf(text));
  }
  return drawTable(columns, rows);
}

Html blockHtml(const report::Paragraph& paragraph) {
  return {"<p>" + toHtml(paragraph.text).markup + "</p>"};
}

Html blockHtml(const report::Warning& warning) {
  return {"<p class=\"warning\">" + toHtml(warning.text).markup + "</p>"};
}

Html blockHtml(const report::Verbatim& verbatim) {
  return {"<pre>" + escape(shorten(verbatim.text, kMaxVerbatimBytes)).markup + "</pre>"};
}

}  // namespace

Html toHtml(const report::Text& text) {
  Html html;
  for (const report::Span& span : text) {
    html.markup += isWebAddress(unlessOverlong(span.url))
                       ? fmt::format("<a href=\"{}\">{}</a>", escape(span.url).markup, styled(span))
                       : styled(span);
  }
  return html;
}

Html toHtml(const report::Document& document, const MoreRows& moreRows) {
  Html html;
  for (const report::Section& section : document.sections) {
    const std::string id = percentEncode(replaceAll(toLower(section.title), " ", "-"));
    Html body;
    for (const report::Block& block : section.blocks) {
      body += std::visit([](const auto& content) { return blockHtml(content); }, block);
      const auto* table = std::get_if<report::Table>(&block);
      if (table == nullptr || table->omittedRows == 0) continue;
      body += fill("more_rows", {{"omitted", report::counted(table->omittedRows, "more row")},
                                 {"url", moreRows ? moreRows(*table, "#" + id) : ""}});
    }
    if (body.markup.empty()) continue;
    html += fill(section.folded ? "folded_card" : "card",
                 {{"id", id}, {"title", section.title}, {"body", body}});
  }
  return html;
}

}  // namespace benchwarmer::web
