#include "bot/web/data/listings.hpp"

namespace benchwarmer::web {
namespace {

struct MetricForm {
  const char* key;
  Unit unit;
};

MetricForm formOf(Metric metric) {
  switch (metric) {
    case Metric::wallSeconds:
      return {"seconds", Unit::seconds};
    case Metric::cpuSeconds:
      return {"cpu_seconds", Unit::seconds};
    case Metric::peakMemoryBytes:
      return {"peak_memory_bytes", Unit::bytes};
    default:
      break;
  }
  return {"heartbeats", Unit::count};
}

// An entry of one of a comparison's lists, with a word for which.
template <typename Entry>
struct Labelled {
  const char* label;
  const Entry* entry;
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
           [](Row row) { return Value(row.entry->where.declaration); })
      .linkedTo([&](Row row) {
        const Location& where = row.entry->where;
        return where.module.empty() ? "" : urls.history(where.module, where.declaration);
      })
      .add("module", "Module", Unit::name, Shown::always,
           [](Row row) { return Value(row.entry->where.module); })
      .linkedTo([&](Row row) { return urls.history(row.entry->where.module); });
}

const std::string& changedModuleName(const ModuleChange& change) {
  return (change.head != nullptr ? change.head : change.base)->name;
}

Listing findingListing(const RepositoryUrls& urls, const ComparisonSubject& subject) {
  using Row = Labelled<Finding>;
  std::vector<Row> rows;
  appendLabelled(rows, "regression", subject.comparison->regressions);
  appendLabelled(rows, "improvement", subject.comparison->improvements);
  const auto unit = [](Row row) { return formOf(row.entry->metric).unit; };
  ListingOf<Row> listing({"finding", "findings"}, std::move(rows));
  addLocationFields(listing, urls);
  return listing
      .add("kind", "Kind", Unit::text, Shown::onWideScreens, [](Row r) { return r.label; })
      .add("metric", "Metric", Unit::text, Shown::onWideScreens,
           [](Row row) { return formOf(row.entry->metric).key; })
      .add("base", "Base", Unit::count, Shown::onWideScreens, [](Row r) { return r.entry->base; })
      .inUnit(unit)
      .add("head", "Head", Unit::count, Shown::onWideScreens, [](Row r) { return r.entry->head; })
      .inUnit(unit)
      .add("change", "Change", Unit::change, Shown::always,
           [](Row row) { return changeBetween(row.entry->base, row.entry->head); })
      .add("cause", "Where it went", Unit::text, Shown::onWideScreens,
           [](Row row) { return Value(row.entry->cause); })
      .sortedBy("");
}

Listing moduleChangeListing(const RepositoryUrls& urls, const ComparisonSubject& subject) {
  using Row = ModuleChange;
  const auto figure = [](const Module* module, std::optional<double> Module::*member) {
    return module != nullptr ? module->*member : std::nullopt;
  };
  return ListingOf<Row>({"module", "modules"}, subject.comparison->modules)
      .add("module", "Module", Unit::name, Shown::always,
           [](const Row& row) { return Value(changedModuleName(row)); })
      .linkedTo([&](const Row& row) { return urls.history(changedModuleName(row)); })
      .add("kind", "Kind", Unit::text, Shown::onWideScreens,
           [](const Row& row) {
             return !row.base ? "added" : !row.head ? "removed" : row.edited ? "edited" : "rebuilt";
           })
      .add("base_heartbeats", "Base heartbeats", Unit::count, Shown::onWideScreens,
           [=](const Row& row) { return figure(row.base, &Module::heartbeats); })
      .add("head_heartbeats", "Head heartbeats", Unit::count, Shown::always,
           [=](const Row& row) { return figure(row.head, &Module::heartbeats); })
      .add("heartbeats_change", "Change", Unit::change, Shown::always,
           [=](const Row& row) {
             return changeBetween(figure(row.base, &Module::heartbeats),
                                  figure(row.head, &Module::heartbeats));
           })
      .add("base_seconds", "Base time", Unit::seconds, Shown::onWideScreens,
           [=](const Row& row) { return figure(row.base, &Module::wallSeconds); })
      .add("head_seconds", "Head time", Unit::seconds, Shown::onWideScreens,
           [=](const Row& row) { return figure(row.head, &Module::wallSeconds); })
      .sortedBy(subject.comparison->costMetric == Metric::heartbeats ? "heartbeats_change"
                                                                     : "head_seconds");
}

Listing codeChangeListing(const RepositoryUrls& urls, const ComparisonSubject& subject) {
  using Row = Labelled<CodeChange>;
  std::vector<Row> rows;
  appendLabelled(rows, "added", subject.comparison->added);
  appendLabelled(rows, "removed", subject.comparison->removed);
  appendLabelled(rows, "moved", subject.comparison->moved);
  const MetricForm cost = formOf(subject.comparison->costMetric);
  ListingOf<Row> listing({"declaration", "declarations"}, std::move(rows));
  addLocationFields(listing, urls);
  return listing.add("kind", "Kind", Unit::text, Shown::always, [](Row row) { return row.label; })
      .add("moved_from", "Moved from", Unit::name, Shown::onWideScreens,
           [](Row row) { return Value(row.entry->movedFrom); })
      .add("metric", "", Unit::text, Shown::inApiOnly, [=](Row) { return cost.key; })
      .add("cost", cost.unit == Unit::count ? "Heartbeats" : "Time", cost.unit, Shown::always,
           [](Row row) { return row.entry->cost; })
      .sortedBy("cost");
}

}  // namespace

Listing comparisonListing(std::string_view view, const RepositoryUrls& urls,
                          const ComparisonSubject& subject) {
  if (view == "findings") return findingListing(urls, subject);
  if (view == "modules") return moduleChangeListing(urls, subject);
  if (view == "code") return codeChangeListing(urls, subject);
  throw http::Error(404, "A comparison lists findings, modules or code.");
}

}  // namespace benchwarmer::web
