#include "analysis/model/run_json.hpp"
#include "bot/web/data/listings.hpp"
#include "bot/web/data/module_parts.hpp"

namespace benchwarmer::web {
namespace {

struct DeclarationRow {
  const Module* module;
  const Declaration* declaration;
};

std::vector<DeclarationRow> declarationRows(const RunSubject& subject, std::string_view name) {
  std::span<const Module> modules = subject.artifact->run.modules;
  if (!name.empty()) modules = {&requestedModule(subject.artifact->run, name), 1};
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
    listing.add(listKeyOf(metric), row.label, unitOf(metric), Shown::always,
                [metric](const Module* step) { return (*step)[metric]; });
  }
}

Listing moduleListing(const RepositoryUrls& urls, const RunSubject& subject) {
  using Row = const Module*;
  ListingOf<Row> listing({"module", "modules"}, stepsWhere(subject, true));
  listing.add("module", "Module", Unit::name, Shown::always, [](Row m) { return Value(m->name); })
      .linkedTo([&](Row m) { return urls.module(subject.stored, m->name); })
      .add("path", "", Unit::text, Shown::inApiOnly, [](Row m) { return Value(m->path); });
  addStepFigures(listing);
  return listing
      .add("declarations", "Declarations", Unit::integer, Shown::always,
           [](Row m) { return static_cast<double>(m->declarations.size()); })
      .add("status", "Status", Unit::text, Shown::always,
           [](Row m) { return Value(nameOf(m->status)); })
      .sortedBy(subject.stored.totals.heartbeats ? "heartbeats" : "seconds");
}

Listing stepListing(const RepositoryUrls& urls, const RunSubject& subject) {
  using Row = const Module*;
  ListingOf<Row> listing({"step", "steps"}, stepsWhere(subject, false));
  listing.add("step", "Step", Unit::name, Shown::always, [](Row step) { return Value(step->name); })
      .linkedTo([&](Row step) { return urls.history(step->name); })
      .add("kind", "Kind", Unit::text, Shown::always,
           [](Row step) { return step->kind == StepKind::link ? "link" : "compile C"; });
  addStepFigures(listing);
  return listing
      .add("status", "Status", Unit::text, Shown::always,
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
           [total](const Row& row) { return shareOf(row.heartbeats, total); })
      .add("modules", "Modules", Unit::integer, Shown::always,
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
      .add("module", "Module", Unit::name, module.empty() ? Shown::always : Shown::inApiOnly,
           [](Row row) { return Value(row.module->name); })
      .linkedTo([&](Row row) { return urls.module(subject.stored, row.module->name); })
      .add("line", "Line", Unit::integer, Shown::always,
           [](Row row) { return ifPositive(row.declaration->line); })
      .linkedTo([&](Row row) {
        return urls.source(subject.stored.commit, row.module->path, row.declaration->line);
      })
      .add("heartbeats", "Heartbeats", Unit::count, Shown::always,
           [](Row row) { return row.declaration->heartbeats; })
      .add("kernel_heartbeats", "In the kernel", Unit::count, Shown::always,
           [](Row row) {
             return row.declaration->heartbeats ? Value(row.declaration->kernelHeartbeats)
                                                : Value();
           })
      .add("limit_share", "Of its limit", Unit::share, Shown::always,
           [](Row row) { return usedShareOfLimit(*row.declaration); })
      .add("seconds", "Time", Unit::seconds, Shown::always,
           [](Row row) {
             return row.declaration->secondsEstimated ? std::nullopt : row.declaration->seconds;
           })
      .sortedBy(subject.stored.totals.heartbeats ? "heartbeats" : "seconds");
}

}  // namespace

Listing listingOfRun(std::string_view list, const RepositoryUrls& urls, const RunSubject& subject,
                     std::string_view module) {
  const Run& run = subject.artifact->run;
  if (list == "modules") return moduleListing(urls, subject);
  if (list == "declarations") return declarationListing(urls, subject, module);
  if (list == "linters") return linterListing(subject);
  if (list == "steps") return stepListing(urls, subject);
  if (list == "path") return pathListing(urls, subject.stored, run, longestPath(run));
  if (list == "parts") return partListing(urls, subject.stored, requestedModule(run, module));
  throw http::Error(404, "A run lists modules, declarations, linters, steps, path or parts.");
}

Listing pathListing(const RepositoryUrls& urls, const StoredRun& stored, const Run& run,
                    const BuildPath& path) {
  struct Row {
    PathStep step;
    int position = 0;
    double doneAt = 0;
  };
  std::vector<Row> rows;
  double elapsed = 0;
  for (const PathStep& step : path.steps) {
    elapsed += step.seconds;
    rows.push_back({step, static_cast<int>(rows.size()) + 1, elapsed});
  }
  return ListingOf<Row>({"step", "steps"}, std::move(rows))
      .add("module", "Module", Unit::name, Shown::always,
           [](const Row& row) { return Value(row.step.module); })
      .linkedTo([&](const Row& row) {
        const Module* step = findModule(run, row.step.module);
        return step != nullptr && step->kind == StepKind::lean ? urls.module(stored, step->name)
                                                               : urls.history(row.step.module);
      })
      .add("position", "Step", Unit::integer, Shown::always,
           [](const Row& row) { return row.position; })
      .add("seconds", "Time", Unit::seconds, Shown::always,
           [](const Row& row) { return row.step.seconds; })
      .add("share", "Of the path", Unit::share, Shown::always,
           [=](const Row& row) { return shareOf(row.step.seconds, elapsed); })
      .add("done_at_seconds", "Done at", Unit::seconds, Shown::always,
           [](const Row& row) { return row.doneAt; })
      .sortedBy("");
}

}  // namespace benchwarmer::web
