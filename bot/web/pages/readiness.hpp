#pragma once

#include "bot/web/data/subjects.hpp"
#include "bot/web/view/html.hpp"

// What stands between a repository and its first chart. Each is empty if there is nothing to say.
namespace benchwarmer::web {

// Each repository that the App is installed on and the visitor may see, with its state.
Html readinessCards(const Site& site, const http::IncomingRequest& request);

// For a repository's own page: why the App cannot measure it, or how to publish its uploads.
Html readinessNote(const Site& site, const Repository& repository);

}  // namespace benchwarmer::web
