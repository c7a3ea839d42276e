#pragma once

#include <functional>
#include <string>

#include "analysis/model/run.hpp"
#include "bot/http/message.hpp"
#include "bot/web/view/html.hpp"

// Each gives a whole card, or nothing if the run has no figures for it.
namespace benchwarmer::web {

// The run's own page, with this query.
using RunUrl = std::function<std::string(http::Fields query)>;

// `folder` is a module prefix such as `A.B`, or empty for the whole run.
Html drawTreemap(const Run& run, std::string_view folder, const RunUrl& url);

Html drawTimeline(const Run& run, const RunUrl& url);

}  // namespace benchwarmer::web
