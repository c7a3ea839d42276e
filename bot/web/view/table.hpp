#pragma once

#include <string>
#include <vector>

#include "bot/web/view/html.hpp"

namespace benchwarmer::web {

struct TableColumn {
  enum class Kind { words, name, commit, figure };

  std::string title;
  Kind kind = Kind::words;
  std::string sortUrl;
  std::string sorted;  // "ascending" or "descending", if the rows are in this column's order.
};

struct TableCell {
  Html content;
  bool isBlank = false;   // It only says that there is nothing to show.
  bool isPhrase = false;  // Too long to keep on one line, as a figure is.
};

// On a phone, each row of a wide table becomes a block of labelled figures, so none is left out.
Html drawTable(const std::vector<TableColumn>& columns,
               const std::vector<std::vector<TableCell>>& rows);

}  // namespace benchwarmer::web
