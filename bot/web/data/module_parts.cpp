#include "bot/web/data/module_parts.hpp"

#include <optional>
#include <vector>

namespace benchwarmer::web {
namespace {

struct ModulePart {
  std::string_view name;
  const char* kind;
  std::optional<double> cost;
  const Declaration* declaration = nullptr;
};

// Lean works on several declarations at once, so their seconds can exceed the module's.
ModulePart restOf(const Module& module, double cost) {
  if (module.heartbeats) return {"Outside any declaration", "rest", cost};
  return {cost < 0 ? "Saved by working in parallel" : "Start-up, and outside any declaration",
          "rest", cost};
}

std::vector<ModulePart> partsOf(const Module& module, std::optional<double> total) {
  std::vector<ModulePart> parts;
  for (const Declaration& declaration : module.declarations) {
    parts.push_back({declaration.name, "declaration",
                     module.heartbeats ? declaration.heartbeats : declaration.seconds,
                     &declaration});
  }
  for (const auto& [linter, heartbeats] : module.linterHeartbeats) {
    parts.push_back(
        {linter, "linter", module.heartbeats ? std::optional(heartbeats) : std::nullopt});
  }
  if (!total) return parts;
  double rest = *total;
  for (const ModulePart& part : parts) rest -= part.cost.value_or(0);
  parts.push_back(restOf(module, module.heartbeats ? remainderHeartbeats(module) : rest));
  return parts;
}

}  // namespace

Value usedShareOfLimit(const Declaration& declaration) {
  if (!declaration.heartbeats || declaration.maxHeartbeats == 0) return {};
  return limitShareOf(declaration);
}

Listing partListing(const RepositoryUrls& urls, const StoredRun& stored, const Module& module) {
  using Row = ModulePart;
  const Metric metric = module.heartbeats ? Metric::heartbeats : Metric::wallSeconds;
  const std::optional<double> total = module[metric];
  return ListingOf<Row>({"part", "parts"}, partsOf(module, total))
      .add("part", "Part", Unit::name, Shown::always,
           [](const Row& row) { return Value(row.name); })
      .styledAs([&](const Row& row) -> report::Text {
        const std::string name(row.name);
        if (row.declaration != nullptr) {
          return {report::code(name, urls.history(module.name, name))};
        }
        return {std::string_view(row.kind) == "rest" ? report::Span(name) : report::code(name)};
      })
      .add("kind", "Kind", Unit::text, Shown::always, [](const Row& row) { return row.kind; })
      .add("line", "Line", Unit::integer, Shown::always,
           [](const Row& row) { return ifPositive(row.declaration ? row.declaration->line : 0); })
      .linkedTo([&](const Row& row) {
        return urls.source(stored.commit, module.path, row.declaration->line);
      })
      .add("metric", "", Unit::text, Shown::inApiOnly,
           [=](const Row&) { return Value(listKeyOf(metric)); })
      .add("cost", rowOf(metric).label, unitOf(metric), Shown::always,
           [](const Row& row) { return row.cost; })
      .add("share", "Of the module", Unit::share, Shown::always,
           [=](const Row& row) {
             return row.cost ? shareOf(*row.cost, total.value_or(0)) : Value();
           })
      .add("kernel_heartbeats", "In the kernel", Unit::count, Shown::always,
           [](const Row& row) {
             const bool known = row.declaration && row.declaration->heartbeats;
             return known ? Value(row.declaration->kernelHeartbeats) : Value();
           })
      .add("limit_share", "Of its limit", Unit::share, Shown::always,
           [](const Row& row) {
             return row.declaration ? usedShareOfLimit(*row.declaration) : Value();
           })
      .sortedBy("cost");
}

}  // namespace benchwarmer::web
