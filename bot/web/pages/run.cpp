#include <fmt/format.h>

#include <algorithm>

#include "analysis/report/units.hpp"
#include "analysis/support/text.hpp"
#include "bot/routes/links.hpp"
#include "bot/web/charts/run_charts.hpp"
#include "bot/web/data/annotated_source.hpp"
#include "bot/web/data/listings.hpp"
#include "bot/web/pages/listing_html.hpp"
#include "bot/web/pages/page_parts.hpp"
#include "bot/web/pages/pages.hpp"
#include "bot/web/pages/source_view.hpp"
#include "bot/web/view/report_html.hpp"

namespace benchwarmer::web {
namespace {

// The measured commit that this one is most usefully compared with; empty if there is none.
std::string naturalBase(const Site& site, const Repository& repository, const StoredRun& run) {
  RunStore& store = site.services.store;
  if (isCommitSha(run.comparedWith) && store.findRun(repository, run.comparedWith)) {
    return run.comparedWith;
  }
  const std::optional<StoredRun> before = store.measuredBefore(repository, run);
  return before ? before->commit : "";
}

report::Text describeUpload(const RepositoryUrls& urls, const CommitFacts& commit,
                            const StoredRun& run) {
  report::Text text = describeCommit(urls, commit);
  text.emplace_back(" · measured " + formatDate(run.uploadedAt));
  if (run.number > 1) text.emplace_back(fmt::format(" · run {}", run.number));
  if (!run.trusted) text.emplace_back(" · not part of the default branch's history");
  return text;
}

Html headlineFigures(const Totals& totals) {
  std::vector<Slots> figures;
  for (const MetricRow& row : kMetrics) {
    if (!isHeadline(row.metric) || !totals[row.metric]) continue;
    figures.push_back({{"label", row.totalLabel},
                       {"value", formatFigure(unitOf(row.metric), totals[row.metric])},
                       {"note", row.unit == MetricUnit::seconds ? "as measured" : ""}});
  }
  return fill("figures", {{"figures", figures}});
}

Html runOverview(const Site& site, const http::IncomingRequest& request,
                 const RepositorySubject& where, const RunSubject& subject) {
  const RunUrl url = [&](http::Fields query) {
    query["run"] = request.query("run").empty() ? "" : std::to_string(subject.stored.number);
    const std::string search = queryString(query);
    return search.empty() ? "?" : unlessOverlong(search);
  };
  const Run& run = subject.artifact->run;
  const auto options = embeddedReportOptions(site, request, where.repository, subject.stored);
  Html body = headlineFigures(subject.stored.totals);
  if (!run.failure.empty()) {
    body += fill("note", {{"text", "This run is partial: the build failed."}, {"warns", true}});
  }
  body += drawTreemap(run, request.query("folder"), url);
  body += drawTimeline(run, url);
  body += tracedModulesCard(request, subject.artifact->evidence, options.links);
  report::Document summary = report::describeRun(*subject.artifact, options);
  summary.sections.front().title = "Totals";
  std::rotate(summary.sections.begin(), summary.sections.begin() + 1, summary.sections.end());
  return body += toHtml(summary, moreRowsIn(request));
}

std::vector<PageView> runViews(const RunSubject& subject) {
  const Run& run = subject.artifact->run;
  const Totals& totals = subject.stored.totals;
  return {{"", "Overview"},
          {"modules", titleWithCount("Modules", totals.modules)},
          {"declarations", titleWithCount("Declarations", totals.declarations)},
          {"path", "Longest path", !totals.longestPathSeconds},
          {"source", "Source", tracesWithSource(subject.artifact->evidence).empty()},
          viewIfAny("linters", "Linters", lintersOf(run).size()),
          viewIfAny("steps", "C and linking", run.modules.size() - totals.modules)};
}

}  // namespace

Page runPage(const Site& site, const http::IncomingRequest& request) {
  const RepositorySubject where = requestedRepository(site, request);
  const auto& [repository, urls] = where;
  const RunSubject subject = requestedRun(site, request, repository);
  const std::string& view = request.query("view");
  if (view == "declarations" && !request.query("module").empty()) {
    return modulePage(site, request, where, subject);
  }
  const StoredRun& stored = subject.stored;
  const std::string base = naturalBase(site, repository, stored);
  Page page{.title = {"Run of " + report::shortSha(stored.commit)},
            .subtitle = describeUpload(
                urls, site.services.store.commitFacts(repository, stored.commit), stored),
            .trail = {{repository.fullName(), urls.home()}},
            .actions = {{"Compare with " + report::shortSha(base),
                         base.empty() ? "" : urls.run(stored, {{"base", base}})},
                        {"Perfetto", reportLinks(site.services, repository, stored).perfetto},
                        {"Artifact ↓", urls.run(stored, {}, "/artifact")}},
            .tabs = viewTabs(request, runViews(subject))};
  if (view.empty()) {
    page.body = runOverview(site, request, where, subject);
  } else if (view == "source") {
    page.body = sourceView(request, subject.artifact->evidence, false);
  } else {
    page.body =
        listingCard(listingOfRun(view, urls, subject, ""), request, urls.api("runs", stored, view));
  }
  return page;
}

}  // namespace benchwarmer::web
