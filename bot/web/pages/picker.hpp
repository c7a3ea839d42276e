#pragma once

#include "bot/web/data/subjects.hpp"
#include "bot/web/view/html.hpp"

namespace benchwarmer::web {

// A form that picks a base and a head among the latest runs, with those of `shown` chosen if it is
// given. Empty if there is nothing to choose.
Html runPicker(const Site& site, const RepositorySubject& where,
               const ComparisonSubject* shown = nullptr);

// Where that form leads: the comparison once both runs are chosen, and until then a list of all.
http::Response chooseRuns(const Site& site, const http::IncomingRequest& request);

}  // namespace benchwarmer::web
