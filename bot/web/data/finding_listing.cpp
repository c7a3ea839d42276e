#include <string>
#include <utility>
#include <vector>

#include "analysis/report/findings.hpp"
#include "bot/web/data/annotated_source.hpp"
#include "bot/web/data/listings.hpp"

namespace benchwarmer::web {
namespace {

struct FindingRow {
  const Finding* finding;
  std::string subject;
  std::string cause;
  std::string explanation;
};

bool isOfOnePlace(const Finding& finding) {
  return finding.scope == Finding::Scope::declaration || finding.scope == Finding::Scope::module;
}

// Where to look first: for a finding that stands for many, the hardest hit.
const Location& placeToLookAt(const Finding& finding) {
  const bool ofMany = finding.scope == Finding::Scope::spread && !finding.parts.empty();
  return ofMany ? finding.parts.front().where : finding.where;
}

report::Text moduleText(const RepositoryUrls& urls, const StoredRun& head, const Run& run,
                        const Finding& finding) {
  if (!isOfOnePlace(finding) && finding.affectedModules > 1) return {};  // Its subject counts them.
  const std::string& module = placeToLookAt(finding).module;
  if (findModule(run, module) == nullptr) return {};
  return {report::code(module, urls.module(head, module))};
}

report::Text furtherLinks(const RepositoryUrls& urls, const ComparisonSubject& subject,
                          const Finding& finding) {
  const Location& place = placeToLookAt(finding);
  if (!isOfOnePlace(finding) && finding.scope != Finding::Scope::spread) return {};
  return linksInARow({{"history", urls.history(place.module, place.declaration)},
                      {"lines", tracedLinesUrl(urls, subject, place)}});
}

}  // namespace

std::string tracedLinesUrl(const RepositoryUrls& urls, const ComparisonSubject& subject,
                           const Location& place) {
  if (!hasTracedSource(*subject.comparison().evidence, place.module)) return "";
  const std::string line = place.line > 0 ? std::to_string(place.line) : "";
  const http::Fields query = {{"view", "source"}, {"module", place.module}, {"line", line}};
  return urls.comparison(subject.base, subject.head, query) + (line.empty() ? "" : "#L" + line);
}

Listing findingListing(const RepositoryUrls& urls, const ComparisonSubject& subject) {
  using Row = FindingRow;
  const Comparison& comparison = subject.comparison();
  const report::Links links{.source = urls.sourceRoot(subject.head.commit)};
  const bool tellsHow = comparison.costMetric == Metric::heartbeats;
  std::vector<Row> rows;
  for (const auto* findings : {&comparison.regressions, &comparison.improvements}) {
    for (const Finding& finding : *findings) {
      rows.push_back({&finding, report::withoutStyles(report::subjectOf(finding, links)),
                      finding.causes.empty() ? "" : finding.causes.front().label(),
                      report::withoutStyles(report::explanationOf(finding, links, tellsHow))});
    }
  }
  const auto unit = [](const Row& row) { return unitOf(row.finding->metric); };
  return ListingOf<Row>({"finding", "findings"}, std::move(rows))
      .add("declaration", "", Unit::name, Shown::inApiOnly,
           [](const Row& row) { return Value(row.finding->where.declaration); })
      .add("subject", "What", Unit::text, Shown::onPagesOnly,
           [](const Row& row) { return Value(row.subject); })
      .styledAs([=](const Row& row) { return report::subjectOf(*row.finding, links); })
      .add("module", "Module", Unit::name, Shown::always,
           [](const Row& row) { return Value(row.finding->where.module); })
      .styledAs([&](const Row& row) {
        return moduleText(urls, subject.head, *comparison.head, *row.finding);
      })
      .add("kind", "Kind", Unit::text, Shown::always,
           [](const Row& row) { return row.finding->isWorse() ? "regression" : "improvement"; })
      .add("metric", "Metric", Unit::text, Shown::always,
           [](const Row& row) { return Value(listKeyOf(row.finding->metric)); })
      .styledAs([](const Row& row) -> report::Text {
        const MetricRow& metric = rowOf(row.finding->metric);
        return {std::string(metric.isOfModules() ? metric.label : metric.totalLabel)};
      })
      .add("base", "Base", Unit::count, Shown::always,
           [](const Row& row) { return row.finding->base; })
      .inUnit(unit)
      .add("head", "Head", Unit::count, Shown::always,
           [](const Row& row) { return row.finding->head; })
      .inUnit(unit)
      .add("change", "Change", Unit::change, Shown::always,
           [](const Row& row) { return changeBetween(row.finding->base, row.finding->head); })
      .add("cause", "", Unit::text, Shown::inApiOnly,
           [](const Row& row) { return Value(row.cause); })
      .add("scope", "", Unit::text, Shown::inApiOnly,
           [](const Row& row) { return Value(report::nameOf(row.finding->scope)); })
      .add("subject", "", Unit::text, Shown::inApiOnly,
           [](const Row& row) { return Value(row.subject); })
      .add("explanation", "Why", Unit::text, Shown::always,
           [](const Row& row) { return Value(row.explanation); })
      .styledAs(
          [=](const Row& row) { return report::explanationOf(*row.finding, links, tellsHow); })
      .addLinks("More", [&](const Row& row) { return furtherLinks(urls, subject, *row.finding); })
      .sortedBy("");
}

}  // namespace benchwarmer::web
