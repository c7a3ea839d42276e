#include <functional>

#include "bot/web/pages/backfill.hpp"
#include "bot/web/pages/pages.hpp"
#include "bot/web/pages/picker.hpp"

namespace benchwarmer::web {
namespace {

Page commitPage(const Site& site, const http::IncomingRequest& request) {
  return request.query("base").empty() ? runPage(site, request) : comparisonPage(site, request);
}

}  // namespace

void addWebRoutes(const Site& site) {
  http::Router& router = site.services.router;
  const auto addPage = [&](const char* pattern,
                           Page (*build)(const Site&, const http::IncomingRequest&)) {
    router.get(pattern, [&site, build](const http::IncomingRequest& request) {
      return respond(site, request, build(site, request));
    });
  };
  addPage("/", homePage);
  addPage("/:owner/:name", repositoryPage);
  addPage("/:owner/:name/history", historyPage);
  addPage("/:owner/:name/:commit", commitPage);
  router.get("/:owner/:name/compare", std::bind_front(chooseRuns, std::cref(site)));
  router.get("/:owner/:name/badge.svg",
             [&](const http::IncomingRequest& request) { return badge(site, request); });
  router.errorPage = std::bind_front(errorPage, std::cref(site));
  addAssetRoutes(site);
  addApiRoutes(site);
  addBackfillRoute(site);
}

}  // namespace benchwarmer::web
