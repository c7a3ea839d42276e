#pragma once

#include <functional>
#include <string>

#include "analysis/report/document.hpp"
#include "bot/web/view/html.hpp"

namespace benchwarmer::web {

Html toHtml(const report::Text& text);

// Where the rows that a table leaves out can be seen. `anchor` is that of the table's section.
using MoreRows = std::function<std::string(const report::Table&, const std::string& anchor)>;

// The sections. The title is left to the page.
Html toHtml(const report::Document& document, const MoreRows& moreRows = {});

}  // namespace benchwarmer::web
