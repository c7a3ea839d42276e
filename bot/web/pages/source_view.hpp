#pragma once

#include "analysis/model/evidence.hpp"
#include "analysis/report/reports.hpp"
#include "bot/http/message.hpp"
#include "bot/web/view/html.hpp"

namespace benchwarmer::web {

// The query's `module`, or else the first that was traced, as its source with each line's cost.
// `againstBase` says that the page compares the head with the base of the evidence.
Html sourceView(const http::IncomingRequest& request, const Evidence& evidence, bool againstBase);

// Links to each traced module's source view and Firefox profile. Empty if there are none.
Html tracedModulesCard(const http::IncomingRequest& request, const Evidence& evidence,
                       const report::Links& links);

}  // namespace benchwarmer::web
