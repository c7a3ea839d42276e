#pragma once

#include "bot/web/data/listing.hpp"
#include "bot/web/urls.hpp"

namespace benchwarmer::web {

// The module's declarations, its linters and the rest, which add up to its heartbeats, or else to
// its time. The listing points into its arguments.
Listing partListing(const RepositoryUrls& urls, const StoredRun& stored, const Module& module);

// Nothing if it has no heartbeats or no limit.
Value usedShareOfLimit(const Declaration& declaration);

}  // namespace benchwarmer::web
