#pragma once

#include <string>

#include "bot/web/data/listing.hpp"
#include "bot/web/view/html.hpp"

namespace benchwarmer::web {

// The requested page of a listing, with its search box, sort links and pager. `apiPath` serves the
// same rows as JSON and CSV, and may be empty.
Html listingCard(const Listing& listing, const http::IncomingRequest& request,
                 const std::string& apiPath);

}  // namespace benchwarmer::web
