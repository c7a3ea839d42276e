#include "analysis/model/run_json.hpp"
#include "bot/web/data/listings.hpp"

namespace benchwarmer::web {
namespace {

struct DeclarationRow {
  const Module* module;
  const Declaration* declaration;
};

std::vector<DeclarationRow> declarationRows(const RunSubject& subject, std::string_view name) {
  std::span<const Module> modules = subject.artifact->run.modules;
  if (!name.empty()) {
    const Module* module = findModule(subject.artifact->run, name);
    if (module == nullptr) throw http::Error(404, "This run has no such module.");
    modules = {module, 1};
  }
  std::vector<DeclarationRow> rows;
  if (name.empty()) rows.reserve(subject.stored.totals.declarations);
  for (const Module& module : modules) {
    for (const Declaration& declaration : module.declarations) {
      rows.push_back({&module, &declaration});
    }
  }
  return rows;
}

std::vector<const Module*> stepsWhere(const RunSubject& subject, bool areModules) {
  std::vector<const Module*> steps;
  for (const Module& step : subject.artifact->run.modules) {
    if ((step.kind == StepKind::lean) == areModules) steps.push_back(&step);
  }
  return steps;
}

void addStepFigures(ListingOf<const Module*>& listing) {
  for (const MetricRow& row : kMetrics) {
    if (!row.isOfModules()) continue;
    const Metric metric = row.metric;
    const bool leads = metric == Metric::heartbeats || metric == Metric::wallSeconds;
    listing.add(listKeyOf(metric), row.label, unitOf(metric),
                leads ? Shown::always : Shown::onWideScreens,
                [metric](const Module* step) { return (*step)[metric]; });
  }
}

}  // namespace

Listing moduleListing(const RepositoryUrls& urls, const RunSubject& subject) {
  using Row = const Module*;
  ListingOf<Row> listing({"module", "modules"}, stepsWhere(subject, true));
  listing.add("module", "Module", Unit::name, Shown::always, [](Row m) { return Value(m->name); })
      .linkedTo([&](Row m) {
        return urls.run(subject.stored, {{"module", m->name}, {"view", "declarations"}});
      })
      .add("path", "", Unit::text, Shown::inApiOnly, [](Row m) { return Value(m->path); });
  addStepFigures(listing);
  return listing
      .add("declarations", "Declarations", Unit::integer, Shown::onWideScreens,
           [](Row m) { return static_cast<double>(m->declarations.size()); })
      .add("status", "Status", Unit::text, Shown::onWideScreens,
           [](Row m) { return Value(nameOf(m->status)); })
      .sortedBy(subject.stored.totals.heartbeats ? "heartbeats" : "seconds");
}

Listing stepListing(const RepositoryUrls& urls, const RunSubject& subject) {
  using Row = const Module*;
  ListingOf<Row> listing({"step", "steps"}, stepsWhere(subject, false));
  listing.add("step", "Step", Unit::name, Shown::always, [](Row step) { return Value(step->name); })
      .linkedTo([&](Row step) { return urls.history(step->name); })
      .add("kind", "Kind", Unit::text, Shown::onWideScreens,
           [](Row step) { return step->kind == StepKind::link ? "link" : "compile C"; });
  addStepFigures(listing);
  return listing
      .add("status", "Status", Unit::text, Shown::onWideScreens,
           [](Row step) { return Value(nameOf(step->status)); })
      .sortedBy("seconds");
}

Listing linterListing(const RunSubject& subject) {
  using Row = LinterCost;
  const double total = subject.stored.totals.heartbeats.value_or(0);
  return ListingOf<Row>({"linter", "linters"}, lintersOf(subject.artifact->run))
      .add("linter", "Linter", Unit::name, Shown::always,
           [](const Row& r) { return Value(r.name); })
      .add("heartbeats", "Heartbeats", Unit::count, Shown::always,
           [](const Row& row) { return row.heartbeats; })
      .add("share", "Of the project", Unit::share, Shown::always,
           [total](const Row& row) { return total > 0 ? Value(row.heartbeats / total) : Value(); })
      .add("modules", "Modules", Unit::integer, Shown::onWideScreens,
           [](const Row& row) { return row.modules; })
      .sortedBy("heartbeats");
}

Listing declarationListing(const RepositoryUrls& urls, const RunSubject& subject,
                           std::string_view module) {
  using Row = DeclarationRow;
  return ListingOf<Row>({"declaration", "declarations"}, declarationRows(subject, module))
      .add("declaration", "Declaration", Unit::name, Shown::always,
           [](Row row) { return Value(row.declaration->name); })
      .linkedTo([&](Row row) { return urls.history(row.module->name, row.declaration->name); })
      .add("module", "Module", Unit::name, module.empty() ? Shown::onWideScreens : Shown::inApiOnly,
           [](Row row) { return Value(row.module->name); })
      .linkedTo([&](Row row) { return urls.history(row.module->name); })
      .add("line", "Line", Unit::integer, Shown::onWideScreens,
           [](Row row) {
             return row.declaration->line > 0 ? Value(row.declaration->line) : Value();
           })
      .linkedTo([&](Row row) {
        return urls.source(subject.stored.commit, row.module->path, row.declaration->line);
      })
      .add("heartbeats", "Heartbeats", Unit::count, Shown::always,
           [](Row row) { return row.declaration->heartbeats; })
      .add("kernel_heartbeats", "In the kernel", Unit::count, Shown::onWideScreens,
           [](Row row) {
             return row.declaration->heartbeats ? Value(row.declaration->kernelHeartbeats)
                                                : Value();
           })
      .add("limit_share", "Of its limit", Unit::share, Shown::onWideScreens,
           [](Row row) {
             const Declaration& declaration = *row.declaration;
             if (!declaration.heartbeats || declaration.maxHeartbeats == 0) return Value();
             return Value(limitShareOf(declaration));
           })
      .add("seconds", "Time", Unit::seconds, Shown::always,
           [](Row row) {
             return row.declaration->secondsEstimated ? std::nullopt : row.declaration->seconds;
           })
      .sortedBy(subject.stored.totals.heartbeats ? "heartbeats" : "seconds");
}

}  // namespace benchwarmer::web
