#pragma once

#include "bot/web/data/subjects.hpp"
#include "bot/web/view/page.hpp"

namespace benchwarmer::web {

Page homePage(const Site& site, const http::IncomingRequest& request);
Page repositoryPage(const Site& site, const http::IncomingRequest& request);
Page runPage(const Site& site, const http::IncomingRequest& request);
Page comparisonPage(const Site& site, const http::IncomingRequest& request);
Page historyPage(const Site& site, const http::IncomingRequest& request);

// The query's `module`, in one run.
Page modulePage(const Site& site, const http::IncomingRequest& request,
                const RepositorySubject& where, const RunSubject& subject);

http::Response badge(const Site& site, const http::IncomingRequest& request);
void addApiRoutes(const Site& site);

}  // namespace benchwarmer::web
