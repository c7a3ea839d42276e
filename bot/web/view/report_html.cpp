#include "bot/web/view/report_html.hpp"

#include <fmt/format.h>

#include "analysis/report/units.hpp"
#include "analysis/support/text.hpp"
#include "bot/web/urls.hpp"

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
         url.starts_with('?');
}

// Too long to keep on one line, as a figure is.
bool isPhrase(const report::Text& cell) {
  size_t bytes = 0;
  for (const report::Span& span : cell) bytes += span.text.size();
  return bytes > 10;
}

Html blockHtml(const report::Table& table) {
  const auto classOf = [&](size_t column) {
    return column < table.columns.size() && table.columns[column].numeric ? "number" : "";
  };
  std::vector<Slots> columns;
  for (const report::Column& column : table.columns) {
    columns.push_back({{"title", column.title}, {"class", classOf(columns.size())}});
  }
  std::vector<Slots> rows;
  for (const report::Row& row : table.rows) {
    std::vector<Slots> cells;
    for (const report::Text& cell : row) {
      const std::string look = classOf(cells.size());
      cells.push_back(
          {{"content", toHtml(cell)}, {"class", isPhrase(cell) ? look + " wraps" : look}});
    }
    rows.push_back({{"cells", std::move(cells)}});
  }
  const std::string omitted =
      table.omittedRows > 0 ? report::counted(table.omittedRows, "more row") : "";
  return fill("table", {{"columns", columns}, {"rows", rows}, {"omitted", omitted}});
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

Html toHtml(const report::Document& document) {
  Html html;
  for (const report::Section& section : document.sections) {
    Html body;
    for (const report::Block& block : section.blocks) {
      body += std::visit([](const auto& content) { return blockHtml(content); }, block);
    }
    if (body.markup.empty()) continue;
    html +=
        fill(section.folded ? "folded_card" : "card", {{"title", section.title}, {"body", body}});
  }
  return html;
}

}  // namespace benchwarmer::web
