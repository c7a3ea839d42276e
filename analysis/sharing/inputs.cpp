#include "analysis/sharing/inputs.hpp"

#include <array>
#include <cstdint>
#include <optional>

namespace benchwarmer {
namespace {

// How deeply a reader looks into a module, and so into what that imports.
enum Sight : uint8_t { kInterface, kCode, kAll, kLegacy, kCompiler };

Fingerprint combine(const std::array<Fingerprint, 3>& digests) {
  return fingerprintOf({reinterpret_cast<const char*>(digests.data()), sizeof digests});
}

Sight ownSightOf(const Module& module) {
  if (module.kind != StepKind::lean) return kCompiler;
  return module.usesModuleSystem ? kAll : kLegacy;
}

std::optional<Sight> sightThrough(Sight sight, const Module& importer, const Import& import) {
  if (sight == kCompiler && importer.kind == StepKind::lean) return std::nullopt;
  if (sight == kInterface && !import.isPublic) return std::nullopt;
  if (sight != kInterface && sight != kAll) return sight;
  if (sight == kAll && import.importsAll) return kAll;
  return import.isMeta ? kCode : kInterface;
}

Fingerprint digestAt(Sight sight, const Products& products) {
  if (sight == kCompiler) return products.c;
  if (sight == kInterface) return products.interface;
  return combine({products.interface, products.code, sight == kCode ? 0 : products.hidden});
}

// Calls `visit(sight, imported, sightThere)` for each way in which a reader looks past the module.
template <typename Visit>
void forEachSight(const Run& run, const ImportGraph& graph, size_t module, Visit visit) {
  for (const ImportGraph::Edge& edge : graph.imports[module]) {
    for (const Sight sight : {kInterface, kCode, kAll, kLegacy, kCompiler}) {
      if (const auto there = sightThrough(sight, run.modules[module], *edge.import)) {
        visit(sight, edge.module, *there);
      }
    }
  }
}

}  // namespace

InputDigests::InputDigests(const Run& run, const ImportGraph& graph)
    : run_(run), graph_(graph), products_(run.modules.size()), beyond_(run.modules.size()) {}

Fingerprint InputDigests::of(size_t module) {
  beyond_[module] = {};
  forEachSight(run_, graph_, module, [&](Sight sight, size_t imported, Sight there) {
    beyond_[module][sight] = combine(
        {beyond_[module][sight], beyond_[imported][there], digestAt(there, products_[imported])});
  });
  return beyond_[module][ownSightOf(run_.modules[module])];
}

std::vector<Fingerprint> inputDigests(const Run& run, const ImportGraph& graph,
                                      const std::vector<Products>& products) {
  InputDigests inputs(run, graph);
  std::vector<Fingerprint> digests(run.modules.size());
  for (const size_t module : graph.order) {
    digests[module] = inputs.of(module);
    inputs.settle(module, products[module]);
  }
  return digests;
}

std::vector<bool> changesSeenBy(const Run& run, const ImportGraph& graph,
                                const std::vector<bool>& readers, const std::vector<Products>& one,
                                const std::vector<Products>& other) {
  std::vector<std::array<bool, kCompiler + 1>> lookedPast(run.modules.size());
  std::vector<bool> seen(run.modules.size());
  for (auto module = graph.order.rbegin(); module != graph.order.rend(); ++module) {
    if (readers[*module]) lookedPast[*module][ownSightOf(run.modules[*module])] = true;
    forEachSight(run, graph, *module, [&](Sight sight, size_t imported, Sight there) {
      if (!lookedPast[*module][sight]) return;
      lookedPast[imported][there] = true;
      if (digestAt(there, one[imported]) != digestAt(there, other[imported])) seen[imported] = true;
    });
  }
  return seen;
}

std::vector<bool> reachOf(const Run& run, const ImportGraph& graph,
                          const std::vector<bool>& edited) {
  std::vector<Products> products(run.modules.size());
  const std::vector<Fingerprint> before = inputDigests(run, graph, products);
  for (size_t i = 0; i < products.size(); ++i) {
    if (edited[i]) products[i] = {1, 1, 1, 1};
  }
  const std::vector<Fingerprint> after = inputDigests(run, graph, products);
  std::vector<bool> reached = edited;
  for (size_t i = 0; i < reached.size(); ++i) reached[i] = edited[i] || before[i] != after[i];
  return reached;
}

}  // namespace benchwarmer
