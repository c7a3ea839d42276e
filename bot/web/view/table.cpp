#include "bot/web/view/table.hpp"

#include <algorithm>

namespace benchwarmer::web {
namespace {

constexpr size_t kColumnsThatFitAPhone = 3;

const char* classOf(TableColumn::Kind kind) {
  if (kind == TableColumn::Kind::figure) return "number";
  return kind == TableColumn::Kind::commit ? "commit" : "";
}

Slots cellSlots(const TableCell& cell, const TableColumn& column, bool isLabelled) {
  std::string look = classOf(column.kind);
  if (cell.isPhrase) look += " wraps";
  if (cell.isBlank) look += " blank";
  const bool speaksForItself = column.kind == TableColumn::Kind::words || cell.isBlank;
  return {{"content", cell.content},
          {"class", look},
          {"label", isLabelled && !speaksForItself ? column.title : ""}};
}

}  // namespace

Html drawTable(const std::vector<TableColumn>& columns,
               const std::vector<std::vector<TableCell>>& rows) {
  const bool stacks = columns.size() > kColumnsThatFitAPhone;
  std::vector<Slots> headings;
  headings.reserve(columns.size());
  for (const TableColumn& column : columns) {
    headings.push_back({{"title", column.title},
                        {"class", classOf(column.kind)},
                        {"url", column.sortUrl},
                        {"sorted", column.sorted}});
  }
  std::vector<Slots> body;
  body.reserve(rows.size());
  for (const std::vector<TableCell>& row : rows) {
    std::vector<Slots> cells;
    for (size_t i = 0; i < std::min(row.size(), columns.size()); ++i) {
      cells.push_back(cellSlots(row[i], columns[i], stacks && i > 0));
    }
    body.push_back({{"cells", std::move(cells)}});
  }
  return fill("table",
              {{"stacks", stacks}, {"columns", std::move(headings)}, {"rows", std::move(body)}});
}

}  // namespace benchwarmer::web
