#include "analysis/report/units.hpp"
#include "bot/web/data/listings.hpp"
#include "bot/web/pages/listing_html.hpp"
#include "bot/web/pages/page_parts.hpp"
#include "bot/web/pages/pages.hpp"
#include "bot/web/view/report_html.hpp"

namespace benchwarmer::web {
namespace {

constexpr size_t kMaxActivityRows = 20;

Html activityCard(const Site& site, const http::IncomingRequest& request) {
  report::Table table{.columns = {{"Repository"}, {"Commit"}, {"State"}, {"For", true}}};
  for (const Activity& activity : site.activity()) {
    const auto repository = site.services.store.findRepository(activity.repositoryId);
    if (!repository || !site.services.access.mayRead(request, *repository)) continue;
    if (table.rows.size() == kMaxActivityRows) {
      ++table.omittedRows;
      continue;
    }
    const RepositoryUrls urls(site, *repository);
    const double seconds = std::max(1.0, static_cast<double>(currentTime() - activity.since));
    table.rows.push_back(
        {{report::link(repository->fullName(), urls.home())},
         describeCommit(urls, {.sha = activity.commit, .pullRequest = activity.pullRequest}),
         {report::link(activity.running ? "running" : "queued", activity.url)},
         {report::formatSeconds(seconds)}});
  }
  if (table.rows.empty()) return {};
  return toHtml(report::Document{.sections = {{.title = "Being measured", .blocks = {table}}}});
}

}  // namespace

Page homePage(const Site& site, const http::IncomingRequest& request) {
  const Listing repositories = repositoryListing(site, request);
  Page page{.title = {repositories.size > 0 ? "Repositories" : "Welcome to Benchwarmer"},
            .subtitle = {"What each change to a Lean project costs."},
            .body = activityCard(site, request)};
  const std::string& baseUrl = site.services.settings.baseUrl;
  page.body += repositories.size > 0
                   ? listingCard(repositories, request,
                                 site.services.settings.rootPath() + "/-/api/repositories")
                   : fill("first_steps", {{"hasApp", site.services.app.get() != nullptr},
                                          {"server", baseUrl.empty() ? "SERVER" : baseUrl}});
  return page;
}

}  // namespace benchwarmer::web
