#include <algorithm>

#include "analysis/report/units.hpp"
#include "bot/web/data/annotated_source.hpp"
#include "bot/web/data/listings.hpp"
#include "bot/web/pages/listing_html.hpp"
#include "bot/web/pages/page_parts.hpp"
#include "bot/web/pages/pages.hpp"
#include "bot/web/pages/picker.hpp"
#include "bot/web/pages/source_view.hpp"
#include "bot/web/view/report_html.hpp"

namespace benchwarmer::web {
namespace {

std::vector<PageView> comparisonViews(const Comparison& comparison) {
  const size_t findings = comparison.regressions.size() + comparison.improvements.size();
  const size_t code = comparison.added.size() + comparison.removed.size() + comparison.moved.size();
  const size_t modules = std::ranges::count_if(comparison.modules, isOfModule);
  return {{"", "Summary"},
          {"findings", titleWithCount("Findings", findings)},
          viewIfAny("notices", "Notices", comparison.notices.size()),
          {"modules", titleWithCount("Modules", modules)},
          viewIfAny("steps", "C and linking", comparison.modules.size() - modules),
          {"code", titleWithCount("New and removed", code)},
          {"path", "Longest path", comparison.steadyPath.steps.empty()},
          {"source", "Source", tracesWithSource(*comparison.evidence).empty()}};
}

Html comparisonSummary(const http::IncomingRequest& request, const ComparisonSubject& subject,
                       const RepositoryUrls& urls, const report::Document& summary) {
  Html html;
  if (subject.base.id == subject.head.id) {
    html = fill("note", {{"text", "This compares a run with itself."}, {"warns", true}});
  }
  return html += toHtml(summary, [&](const report::Table& table, const std::string& anchor) {
           return table.list == "declarations" ? urls.run(subject.head, {{"view", table.list}})
                                               : moreRowsIn(request)(table, anchor);
         });
}

}  // namespace

Page comparisonPage(const Site& site, const http::IncomingRequest& request) {
  const RepositorySubject where = requestedRepository(site, request);
  const auto& [repository, urls] = where;
  const ComparisonSubject subject = requestedComparison(site, request, repository);
  const std::string& base = subject.base.commit;
  const std::string& head = subject.head.commit;
  const report::Options options = embeddedReportOptions(site, request, repository, subject.head);
  const report::Document summary = report::describeComparison(subject.comparison(), options);
  const std::string headRun = urls.run(subject.head);
  Page page{.title = report::titleText(summary.title),
            .subtitle = describeCommit(urls, site.services.store.commitFacts(repository, head)),
            .trail = {{repository.fullName(), urls.home()}, {report::shortSha(head), headRun}},
            .actions = {{"Base run", urls.run(subject.base)},
                        {"Head run", headRun},
                        {"Diff on GitHub", urls.onGitHub("/compare/" + base + "..." + head)}},
            .tabs = viewTabs(request, comparisonViews(subject.comparison()))};

  const std::string& view = request.query("view");
  const Evidence& evidence = *subject.comparison().evidence;
  if (view.empty()) {
    page.body = runPicker(site, where, &subject);
    page.body += comparisonSummary(request, subject, urls, summary);
    page.body += tracedModulesCard(request, evidence, options.links);
  } else if (view == "source") {
    page.body = sourceView(request, evidence, isAgainst(evidence, *subject.comparison().base));
  } else {
    page.body = listingCard(comparisonListing(view, urls, subject), request,
                            urls.api("compare", subject.head, view));
  }
  return page;
}

}  // namespace benchwarmer::web
