#pragma once

#include "bot/web/view/page.hpp"

namespace benchwarmer::web {

Page homePage(const Site& site, const http::Request& request);
Page repositoryPage(const Site& site, const http::Request& request);
Page runPage(const Site& site, const http::Request& request);
Page comparisonPage(const Site& site, const http::Request& request);
Page historyPage(const Site& site, const http::Request& request);

http::Response badge(const Site& site, const http::Request& request);
void addApiRoutes(const Site& site);

}  // namespace benchwarmer::web
