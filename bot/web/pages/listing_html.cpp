#include "bot/web/pages/listing_html.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/comparison/comparison.hpp"
#include "analysis/report/units.hpp"
#include "bot/web/charts/line_chart.hpp"
#include "bot/web/urls.hpp"
#include "bot/web/view/report_html.hpp"
#include "bot/web/view/table.hpp"

namespace benchwarmer::web {
namespace {

constexpr PageSizes kRowsOnAPage = {.usual = 50, .largest = 200};
constexpr const char* kListAnchor = "#list";

report::Span cellSpan(const Field& field, size_t row) {
  const Value value = field.value(row);
  if (field.unit == Unit::commit) return report::code(report::shortSha(value.text));
  if (field.unit == Unit::name) return report::code(std::string(value.text));
  if (field.unit == Unit::text) return std::string(value.text);
  report::Span span =
      formatFigure(field.unitOfRow ? field.unitOfRow(row) : field.unit, value.number);
  const double change = field.unit == Unit::change ? value.number.value_or(0) : 0;
  if (change >= Thresholds().relative) span.style = report::Span::Style::worse;
  if (change <= -Thresholds().relative) span.style = report::Span::Style::better;
  return span;
}

bool hasContent(const Field& field, size_t row) {
  if (field.styled) return !field.styled(row).empty();
  const Value value = field.value(row);
  return value.number || !value.text.empty();
}

TableCell listingCell(const Field& field, size_t row) {
  if (field.styled) {
    const report::Text text = field.styled(row);
    return {toHtml(text), text.empty()};
  }
  report::Span span = cellSpan(field, row);
  const bool filled = hasContent(field, row);
  if (field.link && filled) span.url = field.link(row);
  Html html = field.trend ? drawSparkline(field.trend(row)) : Html();
  return {html += toHtml(report::Text{span}), !filled};
}

// A column with nothing in it is left out, as heartbeats are for a run that has none.
std::vector<const Field*> shownFields(const Listing& listing, const Selection& selection) {
  std::vector<const Field*> fields;
  for (const Field& field : listing.fields) {
    const bool used =
        field.trend || std::any_of(selection.rows.begin(), selection.rows.end(),
                                   [&](size_t row) { return hasContent(field, row); });
    if (used && field.shown != Shown::inApiOnly) fields.push_back(&field);
  }
  return fields;
}

TableColumn::Kind columnKindOf(Unit unit) {
  using Kind = TableColumn::Kind;
  if (unit == Unit::commit) return Kind::commit;
  if (unit == Unit::name) return Kind::name;
  return unit == Unit::text ? Kind::words : Kind::figure;
}

TableColumn columnOf(const Field& field, const Selection& selection,
                     const http::IncomingRequest& request) {
  const bool sorted = selection.sortedBy == &field;
  const char* reversed = selection.descending ? "asc" : "desc";
  const char* direction = selection.descending ? "descending" : "ascending";
  const http::Fields sort = {{"sort", field.key}, {"order", sorted ? reversed : ""}, {"page", ""}};
  return {field.title, columnKindOf(field.unit),
          field.key.empty() ? "" : changedQuery(request, sort) + kListAnchor,
          sorted ? direction : ""};
}

Html listingTable(const Listing& listing, const Selection& selection,
                  const http::IncomingRequest& request) {
  if (selection.rows.empty()) return {};
  const std::vector<const Field*> fields = shownFields(listing, selection);
  std::vector<TableColumn> columns;
  columns.reserve(fields.size());
  for (const Field* field : fields) columns.push_back(columnOf(*field, selection, request));
  std::vector<std::vector<TableCell>> rows;
  for (const size_t row : selection.rows) {
    std::vector<TableCell>& cells = rows.emplace_back();
    for (const Field* field : fields) cells.push_back(listingCell(*field, row));
  }
  return drawTable(columns, rows);
}

// Only these are carried from page to page, so that a made-up query cannot swell every link.
http::IncomingRequest withKnownQueries(const http::IncomingRequest& request) {
  http::IncomingRequest known;
  for (const char* name :
       {"base", "base_run", "commits", "declaration", "floor", "head", "threshold", "module",
        "order", "page", "per_page", "q", "run", "seconds", "sort", "view"}) {
    if (!request.query(name).empty()) known.queries[name] = request.query(name);
  }
  return known;
}

}  // namespace

Html listingCard(const Listing& listing, const http::IncomingRequest& anyRequest,
                 const std::string& apiPath) {
  const http::IncomingRequest request = withKnownQueries(anyRequest);
  const Selection selection = select(listing, request, kRowsOnAPage);
  std::vector<Slots> kept;
  for (const auto& [name, value] : request.queries) {
    if (name != "q" && name != "page") kept.push_back({{"name", name}, {"value", value}});
  }
  const auto pageUrl = [&](size_t page) {
    return changedQuery(request, {{"page", std::to_string(page)}}) + kListAnchor;
  };
  const auto exportUrl = [&](const char* format) {
    const http::Fields whole = {{"format", format}, {"page", ""}, {"per_page", ""}, {"view", ""}};
    return apiPath.empty() ? "" : apiPath + changedQuery(request, whole);
  };
  const size_t pages = (selection.matches + selection.pageSize - 1) / selection.pageSize;
  return fill("listing",
              {{"count", report::formatCount(static_cast<double>(selection.matches))},
               {"noun", selection.matches == 1 ? listing.noun.one : listing.noun.many},
               {"nouns", listing.noun.many},
               {"search", request.query("q")},
               {"kept", kept},
               {"table", listingTable(listing, selection, request)},
               {"position", pages > 1 ? fmt::format("Page {} of {}", selection.page, pages) : ""},
               {"previous", selection.page > 1 ? pageUrl(selection.page - 1) : ""},
               {"next", selection.hasNextPage() ? pageUrl(selection.page + 1) : ""},
               {"json", exportUrl("")},
               {"csv", exportUrl("csv")}});
}

}  // namespace benchwarmer::web
