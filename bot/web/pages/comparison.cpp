#include "analysis/report/units.hpp"
#include "bot/web/data/listings.hpp"
#include "bot/web/pages/listing_html.hpp"
#include "bot/web/pages/page_parts.hpp"
#include "bot/web/pages/pages.hpp"
#include "bot/web/view/report_html.hpp"

namespace benchwarmer::web {
namespace {

std::vector<View> comparisonViews(const Comparison& comparison) {
  const size_t findings = comparison.regressions.size() + comparison.improvements.size();
  const size_t code = comparison.added.size() + comparison.removed.size() + comparison.moved.size();
  return {{"", "Summary"},
          {"findings", titleWithCount("Findings", findings)},
          {"modules", titleWithCount("Modules", comparison.modules.size())},
          {"code", titleWithCount("New and removed", code)}};
}

}  // namespace

Page comparisonPage(const Site& site, const http::Request& request) {
  const auto [repository, urls] = requestedRepository(site, request);
  const ComparisonSubject subject = requestedComparison(site, request, repository);
  const std::string& base = subject.base.stored.commit;
  const std::string& head = subject.head.stored.commit;
  const report::Document summary = report::describeComparison(
      *subject.comparison, embeddedReportOptions(site, repository, head));
  const std::string headRun = urls.run(head, {{"run", request.query("run")}});
  Page page{.title = summary.title,
            .subtitle = describeCommit(urls, site.services.store.commitFacts(repository, head)),
            .trail = {{repository.fullName(), urls.home()}, {report::shortSha(head), headRun}},
            .actions = {{"Base run", urls.run(base, {{"run", request.query("base_run")}})},
                        {"Head run", headRun},
                        {"Diff on GitHub", urls.onGitHub("/compare/" + base + "..." + head)}},
            .tabs = viewTabs(request, comparisonViews(*subject.comparison))};

  const std::string& view = request.query("view");
  if (view.empty()) {
    page.body = toHtml(summary);
  } else {
    page.body = listingCard(comparisonListing(view, urls, subject), request,
                            urls.api("/compare/" + head + "/" + view));
  }
  return page;
}

}  // namespace benchwarmer::web
