#include <fmt/format.h>

#include <algorithm>

#include "analysis/report/units.hpp"
#include "bot/web/data/listings.hpp"
#include "bot/web/pages/backfill.hpp"
#include "bot/web/pages/history_charts.hpp"
#include "bot/web/pages/listing_html.hpp"
#include "bot/web/pages/page_parts.hpp"
#include "bot/web/pages/pages.hpp"
#include "bot/web/pages/picker.hpp"
#include "bot/web/pages/readiness.hpp"
#include "bot/web/view/report_html.hpp"

namespace benchwarmer::web {
namespace {

// Where the branch's latest commits did not build, the charts end before them.
Html failedTipWarning(const RepositoryUrls& urls, const std::vector<HistoryPoint>& history) {
  const auto built = std::find_if(history.rbegin(), history.rend(),
                                  [](const HistoryPoint& point) { return !point.run.partial; });
  if (built == history.rbegin()) return {};
  const HistoryPoint& first = *built.base();
  report::Text text{"The build has failed since ",
                    report::code(report::shortSha(first.commit.sha), urls.step(nullptr, first)),
                    "."};
  if (built != history.rend()) {
    text.insert(
        text.end(),
        {" The latest figures are those of ",
         report::code(report::shortSha(built->commit.sha), urls.step(nullptr, *built)), "."});
  }
  return fill("note", {{"text", toHtml(text)}, {"warns", true}});
}

// A job that fails before it uploads leaves no run, so only the App knows of it.
Html unmeasuredPushWarning(const Site& site, const RepositorySubject& subject) {
  constexpr size_t kRequestsLookedAt = 50;
  const Repository& repository = subject.repository;
  if (!repository.installed) return {};
  const auto requests = site.services.listRequests(repository.githubId, kRequestsLookedAt);
  const auto push = std::ranges::find(requests, "push", &RequestSummary::cause);
  if (push == requests.end() || push->state != RequestSummary::State::failed) return {};
  const std::optional<StoredRun> run = site.services.store.findRun(repository, push->head);
  if (run && run->trusted) return {};
  const report::Text text{
      "The latest push, ",
      report::code(report::shortSha(push->head), subject.urls.onGitHub("/commit/" + push->head)),
      ", could not be measured. ",
      report::link("See why.", subject.urls.home() + "?view=requests")};
  return fill("note", {{"text", toHtml(text)}, {"warns", true}});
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
  const std::vector<HistoryPoint> history = site.services.store.historyWithFailures(repository);
  const std::string latest =
      history.empty() || history.back().run.thinned ? "" : history.back().commit.sha;
  Page page{.title = {repository.fullName()},
            .subtitle = {"No commit of the default branch has been measured yet."},
            .trail = {{repository.fullName(), urls.home()}},
            .actions = {{"Latest run", latest.empty() ? "" : urls.run(latest)},
                        {"GitHub", urls.onGitHub()}},
            .tabs = viewTabs(request, {{"", "History"},
                                       {"runs", "Runs"},
                                       {"requests", "Requests", !repository.installed}})};
  if (!history.empty()) {
    page.subtitle = describeCommit(urls, history.back().commit);
    page.subtitle.insert(page.subtitle.begin(), "Latest: ");
  }

  page.body = readinessNote(site, repository);
  if (request.query("view") == "requests") {
    page.body += listingCard(requestListing(site, subject), request, urls.api("/requests"));
  } else if (request.query("view") == "runs") {
    page.body += runPicker(site, subject);
    page.body += listingCard(runListing(site, subject), request, urls.api("/runs"));
  } else {
    page.body += unmeasuredPushWarning(site, subject);
    page.body += failedTipWarning(urls, history);
    page.body += totalsCharts(request, urls, history);
    if (!history.empty()) {
      page.body += runPicker(site, subject);
      page.body += listingCard(commitListing(urls, history), request, urls.api("/all-commits"));
    }
    page.body += backfillCard(site, request, subject, history.empty());
    page.body +=
        fill("badge_markdown", {{"home", urls.home()}, {"badge", badgeMarkdown(site, repository)}});
  }
  return page;
}

}  // namespace benchwarmer::web
