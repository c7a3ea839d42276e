#include <fmt/format.h>

#include <algorithm>

#include "analysis/report/reports.hpp"
#include "analysis/support/error.hpp"
#include "analysis/support/text.hpp"
#include "bot/routes/links.hpp"
#include "bot/web/data/exports.hpp"
#include "bot/web/data/listings.hpp"
#include "bot/web/pages/pages.hpp"

namespace benchwarmer::web {
namespace {

constexpr size_t kLargestApiPage = 10'000;

// A CSV file holds every row, unless a page is asked for.
PageSizes pageSizesOf(const http::IncomingRequest& request, const Listing& listing, bool csv) {
  if (!csv) return {.usual = 100, .largest = kLargestApiPage};
  const bool whole = request.query("page").empty();
  return {.usual = whole ? std::max<size_t>(listing.size, 1) : kLargestApiPage,
          .largest = kLargestApiPage};
}

http::Response exported(const Site& site, const http::IncomingRequest& request,
                        const Listing& listing) {
  const std::string format = toLower(request.query("format"));
  const bool csv = format == "csv";
  if (!csv && !format.empty() && format != "json") throw InputError("format must be json or csv");
  const Selection selection = select(listing, request, pageSizesOf(request, listing, csv));
  std::string next;
  if (selection.hasNextPage()) {
    next = serverUrl(site.services, request) +
           percentEncode(split(request.target, '?').front(), "/%") +
           changedQuery(request, {{"page", std::to_string(selection.page + 1)}});
  }
  http::Response response;
  if (csv) {
    response = {.contentType = "text/csv; charset=utf-8", .body = toCsv(listing, selection)};
    response.headers.emplace_back(
        "Content-Disposition", fmt::format("attachment; filename=\"{}.csv\"", listing.noun.many));
  } else {
    response = http::jsonResponse(toJson(listing, selection, next));
  }
  response.headers.emplace_back("X-Total-Count", std::to_string(selection.matches));
  if (!next.empty()) response.headers.emplace_back("Link", "<" + next + ">; rel=\"next\"");
  return response;
}

using RepositoryHandler =
    std::function<http::Response(const http::IncomingRequest&, const RepositorySubject&)>;

void addRepositoryRoute(const Site& site, const std::string& path, RepositoryHandler handler) {
  site.services.router.get(
      "/-/api/repositories/:owner/:name" + path,
      [&site, handler = std::move(handler)](const http::IncomingRequest& request) {
        return handler(request, requestedRepository(site, request));
      });
}

void addHistoryApi(const Site& site) {
  addRepositoryRoute(site, "/commits", [&](const auto& request, const auto& where) {
    const auto history = site.services.store.history(where.repository);
    return exported(site, request, commitListing(where.urls, history));
  });
  addRepositoryRoute(site, "/all-commits", [&](const auto& request, const auto& where) {
    const auto history = site.services.store.historyWithFailures(where.repository);
    return exported(site, request, commitListing(where.urls, history));
  });
  addRepositoryRoute(site, "/history",
                     [&](const http::IncomingRequest& request, const auto& where) {
                       const auto costs = requestedCosts(site, request, where.repository);
                       return exported(site, request, costListing(where.urls, costs));
                     });
  addRepositoryRoute(site, "/requests",
                     [&](const http::IncomingRequest& request, const auto& where) {
                       return exported(site, request, requestListing(site, where));
                     });
  addRepositoryRoute(site, "/runs", [&](const http::IncomingRequest& request, const auto& where) {
    return exported(site, request, runListing(site, where));
  });
}

void addRunApi(const Site& site) {
  addRepositoryRoute(site, "/runs/:commit/:list", [&](const auto& request, const auto& where) {
    const RunSubject run = requestedRun(site, request, where.repository);
    return exported(
        site, request,
        listingOfRun(request.parameter("list"), where.urls, run, request.query("module")));
  });
  addRepositoryRoute(site, "/compare/:commit", [&](const auto& request, const auto& where) {
    const ComparisonSubject subject = requestedComparison(site, request, where.repository);
    return http::jsonResponse(report::comparisonToJson(subject.comparison()));
  });
  addRepositoryRoute(site, "/compare/:commit/:list", [&](const auto& request, const auto& where) {
    const ComparisonSubject subject = requestedComparison(site, request, where.repository);
    return exported(site, request,
                    comparisonListing(request.parameter("list"), where.urls, subject));
  });
}

}  // namespace

void addApiRoutes(const Site& site) {
  for (const char* path : {"/-/api", "/-/api/openapi.json"}) {
    site.services.router.get(path, [](const http::IncomingRequest&) {
      return http::jsonResponse(std::string(webFile("openapi.json")));
    });
  }
  site.services.router.get("/-/api/repositories", [&](const http::IncomingRequest& request) {
    return exported(site, request, repositoryListing(site, request));
  });
  addHistoryApi(site);
  addRunApi(site);
}

}  // namespace benchwarmer::web
