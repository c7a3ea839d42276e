#include <fmt/format.h>

#include "bot/web/data/listings.hpp"
#include "bot/web/pages/listing_html.hpp"
#include "bot/web/pages/page_parts.hpp"
#include "bot/web/pages/pages.hpp"

namespace benchwarmer::web {
namespace {

constexpr size_t kMaxCharts = kMetrics.size() + 12;

Html totalsCharts(const http::IncomingRequest& request, const RepositoryUrls& urls,
                  const std::vector<HistoryPoint>& history) {
  std::vector<ChartLine> charts;
  charts.reserve(kMaxCharts);
  for (const MetricRow& row : kMetrics) {
    charts.push_back(seriesOf(
        std::string(row.totalLabel), unitOf(row.metric), history, chartedCommits(request),
        [&](const HistoryPoint& point) { return point.run.totals[row.metric]; },
        [](const HistoryPoint& point) { return &point; }));
  }
  for (const std::string& name : currentBenchmarks(history)) {
    if (charts.size() == kMaxCharts) break;
    charts.push_back(seriesOf(
        name, Unit::seconds, history, chartedCommits(request),
        [&](const HistoryPoint& point) { return benchmarkSecondsAt(point, name); },
        [](const HistoryPoint& point) { return &point; }));
  }
  return chartsCard(request, urls, charts, history.size());
}

// GitHub fetches a README's images without signing in, so only a public repository has a badge.
std::string badgeMarkdown(const Site& site, const Repository& repository) {
  const std::string& baseUrl = site.services.settings.baseUrl;
  if (baseUrl.empty() || repository.visibility != Visibility::knownPublic) return "";
  return fmt::format("[![Benchwarmer]({0}/{1}/badge.svg)]({0}/{1})", baseUrl,
                     repository.fullName());
}

}  // namespace

Page repositoryPage(const Site& site, const http::IncomingRequest& request) {
  const RepositorySubject subject = requestedRepository(site, request);
  const auto& [repository, urls] = subject;
  const std::vector<HistoryPoint> history = site.services.store.history(repository);
  const std::string latest =
      history.empty() || history.back().run.thinned ? "" : history.back().commit.sha;
  Page page{.title = {repository.fullName()},
            .subtitle = {"No commit of the default branch has been measured yet."},
            .trail = {{repository.fullName(), urls.home()}},
            .actions = {{"Latest run", latest.empty() ? "" : urls.run(latest)},
                        {"GitHub", urls.onGitHub()}},
            .tabs = viewTabs(request, {{"", "History"}, {"runs", "Recent runs"}})};
  if (!history.empty()) {
    page.subtitle = describeCommit(urls, history.back().commit);
    page.subtitle.insert(page.subtitle.begin(), "Latest: ");
  }

  if (request.query("view") == "runs") {
    page.body = listingCard(runListing(site, subject), request, urls.api("/runs"));
  } else {
    page.body = totalsCharts(request, urls, history);
    page.body += listingCard(commitListing(urls, history), request, urls.api("/commits"));
  }
  page.body += fill("repository_tools", {{"home", urls.home()},
                                         {"latest", latest.substr(0, 10)},
                                         {"badge", badgeMarkdown(site, repository)}});
  return page;
}

}  // namespace benchwarmer::web
