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

}  // namespace

Listing moduleListing(const RepositoryUrls& urls, const RunSubject& subject) {
  using Row = const Module*;

  return ListingOf<Row>({"module", "modules"}, modulesOf(subject.artifact->run))
      .add("module", "Module", Unit::name, Shown::always, [](Row m) { return Value(m->name); })
      .linkedTo([&](Row m) {
        return urls.run(subject.stored.commit, {{"module", m->name},
                                                {"run", std::to_string(subject.stored.number)},
                                                {"view", "declarations"}});
      })
      .add("path", "", Unit::text, Shown::inApiOnly, [](Row m) { return Value(m->path); })
      .add("heartbeats", "Heartbeats", Unit::count, Shown::always,
           [](Row m) { return m->heartbeats; })
      .add("seconds", "Time", Unit::seconds, Shown::always, [](Row m) { return m->wallSeconds; })
      .add("cpu_seconds", "CPU time", Unit::seconds, Shown::onWideScreens,
           [](Row m) { return m->cpuSeconds; })
      .add("peak_memory_bytes", "Memory", Unit::bytes, Shown::onWideScreens,
           [](Row m) { return m->peakMemoryBytes; })
      .add("olean_bytes", ".olean", Unit::bytes, Shown::onWideScreens,
           [](Row m) { return m->oleanBytes; })
      .add("declarations", "Declarations", Unit::integer, Shown::onWideScreens,
           [](Row m) { return static_cast<double>(m->declarations.size()); })
      .add("status", "Status", Unit::text, Shown::onWideScreens,
           [](Row m) { return Value(nameOf(m->status)); })
      .sortedBy(subject.stored.totals.heartbeats ? "heartbeats" : "seconds");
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
