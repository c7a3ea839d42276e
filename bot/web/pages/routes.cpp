#include "bot/web/data/subjects.hpp"
#include "bot/web/pages/pages.hpp"

namespace benchwarmer::web {
namespace {

Page commitPage(const Site& site, const http::IncomingRequest& request) {
  return request.query("base").empty() ? runPage(site, request) : comparisonPage(site, request);
}

// Where the repository page's form leads.
http::Response redirectToComparison(const Site& site, const http::IncomingRequest& request) {
  const auto [repository, urls] = requestedRepository(site, request);
  const std::string base = measuredCommit(site, repository, request.query("base"));
  const std::string head = measuredCommit(site, repository, request.query("head"));
  return http::redirectTo(urls.comparison(base, head));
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
  router.get("/:owner/:name/compare", std::bind_front(redirectToComparison, std::cref(site)));
  router.get("/:owner/:name/badge.svg",
             [&](const http::IncomingRequest& request) { return badge(site, request); });
  router.errorPage = std::bind_front(errorPage, std::cref(site));
  addAssetRoutes(site);
  addApiRoutes(site);
}

}  // namespace benchwarmer::web
