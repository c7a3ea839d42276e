#include <algorithm>
#include <string>

#include "analysis/report/units.hpp"
#include "bot/routes/links.hpp"
#include "bot/web/data/listings.hpp"
#include "bot/web/pages/listing_html.hpp"
#include "bot/web/pages/page_parts.hpp"
#include "bot/web/pages/pages.hpp"
#include "bot/web/pages/readiness.hpp"

namespace benchwarmer::web {
namespace {

Html openRequestsCard(const Site& site, const http::IncomingRequest& request) {
  report::Table table{.columns = {{"Repository"}, {"Commit"}, {"State"}, {"For", true}}};
  for (const RequestSummary& open : site.services.listOpenRequests()) {
    const auto repository = site.services.store.findRepository(open.repositoryId);
    if (!repository || !site.services.access.mayRead(request, *repository)) continue;
    const RepositoryUrls urls(site, *repository);
    const double seconds = std::max(1.0, static_cast<double>(currentTime() - open.askedAt));
    table.rows.push_back({{report::link(repository->fullName(), urls.home() + "?view=requests")},
                          describeCommit(urls, {.sha = open.head, .pullRequest = open.pullRequest}),
                          {report::link(nameOf(open.state), open.logUrl)},
                          {report::formatSeconds(seconds)}});
  }
  if (table.rows.empty()) return {};
  return toHtml(report::Document{.sections = {{.title = "Being measured", .blocks = {table}}}});
}

// Each visitor is told only of the steps that they can take.
Html firstSteps(const Site& site, const http::IncomingRequest& request, bool showsRepositories) {
  const Services& services = site.services;
  const Visitor visitor = site.visitor(request);
  const bool hasApp = services.app.get() != nullptr;
  if (!visitor.isSignedIn()) {
    return showsRepositories
               ? Html()
               : fill("welcome", {{"root", services.settings.rootPath()},
                                  {"withGitHub", services.access.offersGitHubSignIn()}});
  }
  const std::string command =
      visitor.token != nullptr ? uploadCommand(serverUrl(services, request)) : "";
  if (showsRepositories && command.empty()) return {};
  return fill("first_steps", {{"isEmpty", !showsRepositories},
                              {"needsApp", !hasApp && visitor.isAdmin()},
                              {"install", showsRepositories ? "" : services.installUrl()},
                              {"command", command}});
}

}  // namespace

Page homePage(const Site& site, const http::IncomingRequest& request) {
  const Services& services = site.services;
  const Listing measured = repositoryListing(site, request);
  const Html installed = readinessCards(site, request);
  const bool showsRepositories = measured.size > 0 || !installed.markup.empty();
  const bool mayAdd = showsRepositories && site.visitor(request).isSignedIn();
  Page page{.title = {showsRepositories ? "Repositories" : "Welcome to Benchwarmer"},
            .subtitle = {"What each change to a Lean project costs."},
            .actions = {{"Add repositories", mayAdd ? services.installUrl() : ""}}};
  const bool unchecked = services.access.visitorIsUnchecked(request);
  if (unchecked) page.body = fill("note", {{"text", kAccessUnchecked}, {"warns", true}});
  page.body += openRequestsCard(site, request);
  if (measured.size > 0) {
    page.body +=
        listingCard(measured, request, services.settings.rootPath() + "/-/api/repositories");
  }
  page.body += installed;
  if (!unchecked) page.body += firstSteps(site, request, showsRepositories);
  return page;
}

}  // namespace benchwarmer::web
