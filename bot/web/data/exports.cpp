#include "bot/web/data/exports.hpp"

#include <fmt/format.h>

#include <cmath>

#include "analysis/support/json.hpp"
#include "analysis/support/text.hpp"
#include "analysis/support/time.hpp"

namespace benchwarmer::web {
namespace {

// A figure as JSON and CSV both spell it; empty if there is none.
std::string exportedFigure(Unit unit, std::optional<double> number) {
  if (!number || !std::isfinite(*number)) return "";
  if (unit == Unit::time) return formatTimestamp(static_cast<UnixTime>(*number));
  if (unit == Unit::flag) return *number != 0 ? "true" : "false";
  return fmt::format("{:.13g}", *number);
}

void writeJsonValue(json::Writer& out, Unit unit, const Value& value) {
  const std::string figure = exportedFigure(unit, value.number);
  if (!value.text.empty()) {
    out.value(value.text);
  } else if (figure.empty()) {
    out.null();
  } else if (unit == Unit::time) {
    out.value(figure);
  } else {
    out.raw(figure);
  }
}

std::vector<const Field*> exportedFields(const Listing& listing) {
  std::vector<const Field*> fields;
  for (const Field& field : listing.fields) {
    if (field.shown != Shown::onPagesOnly) fields.push_back(&field);
  }
  return fields;
}

std::string csvText(std::string_view text) {
  std::string cell = toValidUtf8(text);
  if (trim(cell).find_first_of("=+-@") == 0 || cell.find_first_of("\t\r") == 0) cell.insert(0, "'");
  if (cell.find_first_of(",;\"\t\r\n") == std::string::npos) return cell;
  return '"' + replaceAll(cell, "\"", "\"\"") + '"';
}

}  // namespace

std::string toJson(const Listing& listing, const Selection& selection, const std::string& nextUrl) {
  json::Writer out;
  out.beginObject()
      .field("schema", "benchwarmer.list/v1")
      .field("total", selection.matches)
      .field("page", selection.page)
      .field("per_page", selection.pageSize)
      .field("next", nextUrl.empty() ? std::nullopt : std::optional(nextUrl));
  const std::vector<const Field*> fields = exportedFields(listing);
  out.objects("items", selection.rows, [&](size_t row) {
    for (const Field* field : fields) {
      writeJsonValue(out.key(field->key), field->unit, field->value(row));
    }
  });
  return out.endObject().str();
}

std::string toCsv(const Listing& listing, const Selection& selection) {
  std::string csv;
  const std::vector<const Field*> fields = exportedFields(listing);
  const auto addLine = [&](const auto& cellOf) {
    for (const Field* field : fields) {
      csv += cellOf(*field);
      csv += field == fields.back() ? "\r\n" : ",";
    }
  };
  addLine([](const Field& field) { return csvText(field.key); });
  for (const size_t row : selection.rows) {
    addLine([&](const Field& field) {
      const Value value = field.value(row);
      return isText(field.unit) ? csvText(value.text) : exportedFigure(field.unit, value.number);
    });
  }
  return csv;
}

}  // namespace benchwarmer::web
