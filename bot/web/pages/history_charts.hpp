#pragma once

#include <span>

#include "bot/http/message.hpp"
#include "bot/web/urls.hpp"
#include "bot/web/view/html.hpp"

// The card of charts over a history. It follows `?commits=` and `?seconds=`.
namespace benchwarmer::web {

// `history` has the failed commits too.
Html totalsCharts(const http::IncomingRequest& request, const RepositoryUrls& urls,
                  std::span<const HistoryPoint> history);

// `isCurrent` says whether the latest commit still has the module or declaration.
Html costCharts(const http::IncomingRequest& request, const RepositoryUrls& urls,
                std::span<const CostPoint> history, bool isCurrent);

}  // namespace benchwarmer::web
