#pragma once

#include "analysis/report/document.hpp"
#include "bot/web/view/html.hpp"

namespace benchwarmer::web {

Html toHtml(const report::Text& text);

// The sections. The title is left to the page.
Html toHtml(const report::Document& document);

}  // namespace benchwarmer::web
