#include "bot/web/data/listings.hpp"
#include "bot/web/pages/listing_html.hpp"
#include "bot/web/pages/page_parts.hpp"
#include "bot/web/pages/pages.hpp"

namespace benchwarmer::web {
namespace {

Html costCharts(const http::IncomingRequest& request, const RepositoryUrls& urls,
                const std::vector<CostPoint>& history) {
  std::vector<ChartLine> charts;
  for (const MetricRow& row : kMetrics) {
    if (!row.isOfModules()) continue;
    charts.push_back(seriesOf(
        std::string(row.label), unitOf(row.metric), history, chartedCommits(request),
        [&](const CostPoint& point) { return point[row.metric]; },
        [](const CostPoint& point) { return &point.at; }));
  }
  return chartsCard(request, urls, charts, history.size());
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
  page.actions = {
      {"Module's declarations",
       urls.run(history.back().at.commit.sha, {{"view", "declarations"}, {"module", module}})}};
  page.body = costCharts(request, urls, history);
  page.body += listingCard(costListing(urls, history), request, urls.api("/history"));
  return page;
}

}  // namespace benchwarmer::web
