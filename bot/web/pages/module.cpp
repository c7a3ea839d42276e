#include <fmt/format.h>

#include <optional>
#include <vector>

#include "analysis/report/units.hpp"
#include "bot/web/data/annotated_source.hpp"
#include "bot/web/data/module_parts.hpp"
#include "bot/web/pages/listing_html.hpp"
#include "bot/web/pages/page_parts.hpp"
#include "bot/web/pages/pages.hpp"
#include "bot/web/view/report_html.hpp"

namespace benchwarmer::web {
namespace {

Html moduleFigures(const Module& module, const Totals& totals) {
  std::vector<Slots> figures;
  for (const MetricRow& row : kMetrics) {
    const std::optional<double>& figure = module[row.metric];
    if (!row.isOfModules() || !figure) continue;
    const Value share =
        row.total == Total::sum ? shareOf(*figure, totals[row.metric].value_or(0)) : Value();
    figures.push_back(
        {{"label", row.label},
         {"value", formatFigure(unitOf(row.metric), figure)},
         {"note", share.number ? report::formatShare(*share.number) + " of the project" : ""}});
  }
  return fill("figures", {{"figures", figures}});
}

// The list is paged, so its sums are given here.
Html sumsOfParts(const Module& module) {
  if (!module.heartbeats) return {};
  double linters = 0;
  for (const auto& entry : module.linterHeartbeats) linters += entry.second;
  const double rest = remainderHeartbeats(module);
  return fill("note",
              {{"text", fmt::format("Of its {} heartbeats, declarations take {}, linters {}, "
                                    "and the work outside any declaration {}.",
                                    report::formatCount(module.heartbeats),
                                    report::formatCount(*module.heartbeats - linters - rest),
                                    report::formatCount(linters), report::formatCount(rest))}});
}

Html moduleTrouble(const Module& module) {
  const bool failed = module.status == ModuleStatus::failed;
  if (!failed && module.error.empty()) return {};
  report::Section section{
      .blocks = {report::Warning{
          {failed ? "This module failed to build." : "This module was not measured in full."}}}};
  if (!module.error.empty()) section.blocks.emplace_back(report::Verbatim{module.error});
  return toHtml(report::Document{.sections = {section}});
}

}  // namespace

Page modulePage(const Site& site, const http::IncomingRequest& request,
                const RepositorySubject& where, const RunSubject& subject) {
  const RepositoryUrls& urls = where.urls;
  const StoredRun& stored = subject.stored;
  const Module& module = requestedModule(subject.artifact->run, request.query("module"));
  Page page{.title = {module.name},
            .subtitle = describeCommit(
                urls, site.services.store.commitFacts(where.repository, stored.commit)),
            .trail = {{where.repository.fullName(), urls.home()},
                      {report::shortSha(stored.commit), urls.run(stored)}},
            .actions = {{"Cost by line", hasTracedSource(subject.artifact->evidence, module.name)
                                             ? viewUrl(request, "source", {{"module", module.name}})
                                             : ""},
                        {"History", urls.history(module.name)},
                        {"File on GitHub", urls.source(stored.commit, module.path)}}};
  if (module.status == ModuleStatus::carried) {
    page.subtitle.emplace_back(" · carried over unchanged from an earlier run");
  }
  page.body = moduleTrouble(module);
  page.body += moduleFigures(module, stored.totals);
  page.body += sumsOfParts(module);
  page.body +=
      listingCard(partListing(urls, stored, module), request, urls.api("runs", stored, "parts"));
  return page;
}

}  // namespace benchwarmer::web
