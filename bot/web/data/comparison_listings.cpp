#include <optional>
#include <utility>

#include "analysis/report/findings.hpp"
#include "analysis/support/text.hpp"
#include "bot/web/data/listings.hpp"

namespace benchwarmer::web {
namespace {

// An entry of one of a comparison's lists, with a word for which.
template <typename Entry>
struct Labelled {
  std::string_view label;
  const Entry* entry;
  std::string words;  // What a list says of it, beyond the entry's own fields.
};

template <typename Entry>
void appendLabelled(std::vector<Labelled<Entry>>& rows, const char* label,
                    const std::vector<Entry>& entries) {
  for (const Entry& entry : entries) rows.push_back({label, &entry});
}

template <typename Entry>
void addLocationFields(ListingOf<Labelled<Entry>>& listing, const RepositoryUrls& urls) {
  using Row = Labelled<Entry>;
  listing
      .add("declaration", "Declaration", Unit::name, Shown::always,
           [](const Row& row) { return Value(row.entry->where.declaration); })
      .linkedTo([&](const Row& row) {
        const Location& where = row.entry->where;
        return where.module.empty() ? "" : urls.history(where.module, where.declaration);
      })
      .add("module", "Module", Unit::name, Shown::always,
           [](const Row& row) { return Value(row.entry->where.module); })
      .linkedTo([&](const Row& row) { return urls.history(row.entry->where.module); })
      .add("kind", "Kind", Unit::text, Shown::always,
           [](const Row& row) { return Value(row.label); })
      .styledAs([](const Row& row) { return report::Text{replaceAll(row.label, "_", " ")}; });
}

const Module& changedStep(const ModuleChange& change) {
  return change.head != nullptr ? *change.head : *change.base;
}

Listing noticeListing(const RepositoryUrls& urls, const ComparisonSubject& subject) {
  const Comparison& comparison = subject.comparison();
  using Row = Labelled<Notice>;
  std::vector<Row> rows;
  rows.reserve(comparison.notices.size());
  for (const Notice& notice : comparison.notices) {
    rows.push_back({report::nameOf(notice.kind), &notice, report::describeNotice(notice)});
  }
  ListingOf<Row> listing({"notice", "notices"}, std::move(rows));
  addLocationFields(listing, urls);
  return listing
      .add("path", "", Unit::text, Shown::inApiOnly,
           [](const Row& row) { return Value(row.entry->where.path); })
      .add("message", "Notice", Unit::text, Shown::always,
           [](const Row& row) { return Value(row.words); })
      .styledAs([links = report::Links{.source = urls.sourceRoot(subject.head.commit)}](
                    const Row& row) { return report::noticeText(*row.entry, links); })
      .sortedBy("");
}

// A module that one side lacks costs nothing there.
Value heartbeatDifference(const Comparison& comparison, const ModuleChange& change) {
  const auto costOf = [](const Module* side) { return side != nullptr ? side->heartbeats : 0; };
  const std::optional<double> base = costOf(change.base);
  const std::optional<double> head = costOf(change.head);
  return comparison.comparable && base && head ? Value(*head - *base) : Value();
}

report::Text moduleLinks(const RepositoryUrls& urls, const ComparisonSubject& subject,
                         const ModuleChange& change) {
  if (!isOfModule(change)) return {};
  const std::string& name = changedStep(change).name;
  return linksInARow({{"base", change.base != nullptr ? urls.module(subject.base, name) : ""},
                      {"head", change.head != nullptr ? urls.module(subject.head, name) : ""},
                      {"lines", tracedLinesUrl(urls, subject, {.module = name})}});
}

Listing stepChangeListing(const RepositoryUrls& urls, const ComparisonSubject& subject,
                          bool ofModules) {
  const Comparison& comparison = subject.comparison();
  using Row = ModuleChange;
  std::vector<Row> rows = comparison.modules;
  std::erase_if(rows, [&](const Row& row) { return isOfModule(row) != ofModules; });
  const auto figure = [](const Module* step, Metric metric) {
    return step != nullptr ? (*step)[metric] : std::nullopt;
  };
  ListingOf<Row> listing(ofModules ? Noun{"module", "modules"} : Noun{"step", "steps"},
                         std::move(rows));
  listing
      .add("module", ofModules ? "Module" : "Step", Unit::name, Shown::always,
           [](const Row& row) { return Value(changedStep(row).name); })
      .linkedTo([&](const Row& row) { return urls.history(changedStep(row).name); })
      .add("kind", "Kind", Unit::text, Shown::always, [](const Row& row) {
        return !row.base ? "added" : !row.head ? "removed" : row.edited ? "edited" : "rebuilt";
      });
  for (const MetricRow& row : kMetrics) {
    if (!row.isOfModules()) continue;
    const Metric metric = row.metric;
    const bool counts = metric == Metric::heartbeats;
    const Shown shown = counts || metric == Metric::wallSeconds ? Shown::always : Shown::inApiOnly;
    const std::string key(listKeyOf(metric));
    const std::string label = toLower(row.label);
    listing
        .add("base_" + key, "Base " + label, unitOf(metric), shown,
             [=](const Row& change) { return figure(change.base, metric); })
        .add("head_" + key, "Head " + label, unitOf(metric), shown,
             [=](const Row& change) { return figure(change.head, metric); });
    if (!counts) continue;
    listing.add("heartbeats_difference", "Difference", Unit::difference, Shown::onPagesOnly,
                [&](const Row& change) { return heartbeatDifference(comparison, change); });
    listing.add(
        "heartbeats_change", "Change", Unit::change, Shown::always,
        [=, comparable = comparison.comparable](const Row& change) -> std::optional<double> {
          if (!comparable) return std::nullopt;
          return changeBetween(figure(change.base, metric), figure(change.head, metric));
        });
  }
  const bool byHeartbeats = ofModules && comparison.costMetric == Metric::heartbeats;
  return listing
      .add("steady_seconds", "Head, steady", Unit::seconds, Shown::always,
           [comparable = comparison.comparable](const Row& row) {
             return comparable && row.head ? Value(row.steadySeconds) : Value();
           })
      .addLinks("More", [&](const Row& row) { return moduleLinks(urls, subject, row); })
      .sortedBy(byHeartbeats ? "heartbeats_difference" : "head_seconds");
}

Listing codeChangeListing(const RepositoryUrls& urls, const ComparisonSubject& subject) {
  const Comparison& comparison = subject.comparison();
  using Row = Labelled<CodeChange>;
  std::vector<Row> rows;
  appendLabelled(rows, "added", comparison.added);
  appendLabelled(rows, "removed", comparison.removed);
  appendLabelled(rows, "moved", comparison.moved);
  const Metric cost = comparison.costMetric;
  ListingOf<Row> listing({"declaration", "declarations"}, std::move(rows));
  addLocationFields(listing, urls);
  return listing
      .add("moved_from", "Moved from", Unit::name, Shown::always,
           [](const Row& row) { return Value(row.entry->movedFrom); })
      .add("metric", "", Unit::text, Shown::inApiOnly,
           [=](const Row&) { return Value(listKeyOf(cost)); })
      .add("cost", rowOf(cost).label, unitOf(cost), Shown::always,
           [](const Row& row) { return row.entry->cost; })
      .add("former_name", "Former name", Unit::name, Shown::always,
           [](const Row& row) { return Value(row.entry->formerName); })
      .addLinks(
          "More",
          [&](const Row& row) {
            const StoredRun& side = row.label == "removed" ? subject.base : subject.head;
            const Location& where = row.entry->where;
            return linksInARow({{"source", urls.source(side.commit, where.path, where.line)}});
          })
      .sortedBy("cost");
}

}  // namespace

bool isOfModule(const ModuleChange& change) {
  return changedStep(change).kind == StepKind::lean;
}

Listing comparisonListing(std::string_view view, const RepositoryUrls& urls,
                          const ComparisonSubject& subject) {
  const Comparison& comparison = subject.comparison();
  if (view == "findings") return findingListing(urls, subject);
  if (view == "notices") return noticeListing(urls, subject);
  if (view == "modules") return stepChangeListing(urls, subject, true);
  if (view == "steps") return stepChangeListing(urls, subject, false);
  if (view == "code") return codeChangeListing(urls, subject);
  if (view == "path") {
    return pathListing(urls, subject.head, *comparison.head, comparison.steadyPath);
  }
  throw http::Error(404, "A comparison lists findings, notices, modules, steps, code or path.");
}

}  // namespace benchwarmer::web
