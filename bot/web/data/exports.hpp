#pragma once

#include <string>

#include "bot/web/data/listing.hpp"

namespace benchwarmer::web {

// `benchwarmer.list/v1`. `nextUrl` is empty on the last page.
std::string toJson(const Listing& listing, const Selection& selection, const std::string& nextUrl);

// RFC 4180. Text that a spreadsheet would run as a formula gets an apostrophe in front.
std::string toCsv(const Listing& listing, const Selection& selection);

}  // namespace benchwarmer::web
