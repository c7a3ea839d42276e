#include <algorithm>

#include "analysis/report/units.hpp"
#include "bot/web/data/listings.hpp"
#include "bot/web/pages/history_charts.hpp"
#include "bot/web/pages/listing_html.hpp"
#include "bot/web/pages/page_parts.hpp"
#include "bot/web/pages/pages.hpp"
#include "bot/web/view/report_html.hpp"

namespace benchwarmer::web {
namespace {

// Says so if the branch's latest commit no longer has the item, or has it under another name.
Html fateOf(const RepositoryUrls& urls, const CostItem& named, const CostPoint& last,
            const std::vector<HistoryPoint>& commits) {
  const auto next = std::find_if(commits.rbegin(), commits.rend(), [&](const HistoryPoint& point) {
                      return point.commit.sha == last.at.commit.sha;
                    }).base();
  const CostItem& item = last.item;
  report::Text text;
  if (next != commits.end()) {
    // A module that has no heartbeats lists no declarations either.
    const bool unseen = std::ranges::count(commits.back().run.uncountedModules, item.module) > 0;
    text = {unseen ? "Its module has had no heartbeats since " : "It was removed by ",
            report::code(report::shortSha(next->commit.sha), urls.step(&last.at, *next)),
            ", so these figures are not current."};
  } else if (item != named) {
    text = {"It is now ", report::code(item.declaration.empty() ? item.module : item.declaration,
                                       urls.history(item.module, item.declaration))};
    if (!item.declaration.empty()) text.insert(text.end(), {" in ", report::code(item.module)});
    text.emplace_back(".");
  }
  return text.empty() ? Html() : fill("note", {{"text", toHtml(text)}, {"warns", true}});
}

}  // namespace

Page historyPage(const Site& site, const http::IncomingRequest& request) {
  const auto [repository, urls] = requestedRepository(site, request);
  const std::vector<CostPoint> history = requestedCosts(site, request, repository);
  const std::string& module = request.query("module");
  const std::string& declaration = request.query("declaration");
  Page page{.title = {declaration.empty() ? module : declaration},
            .subtitle = {"History of one step of the build"},
            .trail = {{repository.fullName(), urls.home()}}};
  if (!declaration.empty()) {
    page.subtitle = {"History of a declaration in ", report::code(module, urls.history(module))};
  }
  if (history.empty()) {
    page.body = fill("note", {{"text", "No measured commit of the default branch has it."}});
    return page;
  }
  const CostPoint& last = history.back();
  const std::vector<HistoryPoint> commits = site.services.store.history(repository);
  page.actions = {
      {"Module's declarations",
       urls.run(last.at.commit.sha, {{"view", "declarations"}, {"module", last.item.module}})}};
  page.body = fateOf(urls, {module, declaration}, last, commits);
  const bool isCurrent = !commits.empty() && commits.back().commit.sha == last.at.commit.sha;
  page.body += costCharts(request, urls, history, isCurrent);
  page.body += listingCard(costListing(urls, history), request, urls.api("/history"));
  return page;
}

}  // namespace benchwarmer::web
