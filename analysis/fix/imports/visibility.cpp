#include "analysis/fix/imports/visibility.hpp"

#include <algorithm>
#include <utility>

namespace benchwarmer::fix {

ImportVisibility::ImportVisibility(const Run& run, const Survey& survey,
                                   const std::vector<lean::Header>& unbuilt)
    : modules_(survey.modules().size()) {
  for (const SurveyedModule& surveyed : survey.modules()) {
    const Module* own = findModule(run, surveyed.name);
    indices_.emplace(surveyed.name, nodes_.size());
    Node& node = nodes_.emplace_back(Node{surveyed.name, edgesOf(surveyed.imports),
                                          own == nullptr || own->usesModuleSystem, own != nullptr,
                                          Set(modules_)});
    for (const std::string& need : surveyed.needs) {
      if (const auto found = indices_.find(need); found != indices_.end()) {
        node.needs.set(found->second);
      }
    }
  }
  for (const lean::Header& header : unbuilt) {
    Node node{"", edgesOf(header.imports), header.usesModuleSystem, false, Set(modules_)};
    nodes_.push_back(std::move(node));
  }
  for (size_t i = 0; i < nodes_.size(); ++i) nodes_[i].sight = sightOf(i, nodes_[i].imports, {});
}

std::vector<ImportVisibility::Edge> ImportVisibility::edgesOf(
    const std::vector<Import>& imports) const {
  std::vector<Edge> edges;
  for (const Import& import : imports) {
    const auto found = indices_.find(import.module);
    if (found != indices_.end()) {
      edges.push_back({found->second, import.isPublic, import.importsAll});
    }
  }
  return edges;
}

std::vector<ImportVisibility::Edge> ImportVisibility::edgesAfter(size_t module,
                                                                 const Narrowing& narrowing) const {
  std::vector<Edge> edges = nodes_[module].imports;
  // The module may import it a second time, as `meta`.
  const auto dropped = std::ranges::find_if(edges, [&](const Edge& edge) {
    return nodes_[edge.module].name == narrowing.dropped.module && !edge.importsAll &&
           edge.isPublic == narrowing.dropped.isPublic;
  });
  if (dropped != edges.end()) edges.erase(dropped);
  for (const Edge& edge : edgesOf(narrowing.added)) edges.push_back(edge);
  return edges;
}

ImportVisibility::Sight ImportVisibility::sightOf(size_t module, const std::vector<Edge>& imports,
                                                  const std::map<size_t, Sight>& changed) const {
  Sight sight{Set(modules_), Set(modules_), Set(modules_)};
  if (module < modules_) sight.reached = sight.exported.set(module);
  for (const Edge& edge : imports) {
    const auto found = changed.find(edge.module);
    const Sight& other = found == changed.end() ? nodes_[edge.module].sight : found->second;
    sight.reached |= other.reached;
    if (edge.isPublic) sight.exported |= other.exported;
    sight.visible |= nodes_[module].usesModuleSystem ? other.exported : other.reached;
    if (edge.importsAll) sight.visible |= other.visible;
  }
  return sight;
}

std::map<size_t, ImportVisibility::Sight> ImportVisibility::sightsAfter(
    size_t module, const Narrowing& narrowing) const {
  std::map<size_t, Sight> changed{{module, sightOf(module, edgesAfter(module, narrowing), {})}};
  const auto hasChanged = [&](const Edge& edge) { return changed.contains(edge.module); };
  for (size_t i = module + 1; i < nodes_.size(); ++i) {
    if (std::ranges::none_of(nodes_[i].imports, hasChanged)) continue;
    Sight sight = sightOf(i, nodes_[i].imports, changed);
    if (sight != nodes_[i].sight) changed.emplace(i, std::move(sight));
  }
  return changed;
}

ImportVisibility::Set ImportVisibility::missingAfter(size_t module,
                                                     const Narrowing& narrowing) const {
  Set missing(modules_);
  for (const auto& [index, sight] : sightsAfter(module, narrowing)) {
    missing |= (nodes_[index].needs & nodes_[index].sight.visible) - sight.visible;
  }
  return missing;
}

std::optional<Narrowing> ImportVisibility::complete(const std::string& module,
                                                    Narrowing narrowing) const {
  const size_t index = indices_.at(module);
  const size_t dropped = indices_.at(narrowing.dropped.module);
  const Sight without = sightOf(index, edgesAfter(index, {narrowing.dropped}), {});
  std::erase_if(narrowing.added, [&](const Import& import) {
    const auto found = indices_.find(import.module);
    return found == indices_.end() || !nodes_[dropped].sight.exported[found->second] ||
           (import.isMeta ? !narrowing.dropped.isMeta
                          : (import.isPublic ? without.exported : without.visible)[found->second]);
  });
  Set missing = missingAfter(index, narrowing);
  for (size_t i = modules_; i-- > 0;) {
    if (!missing[i]) continue;
    Import import = narrowing.dropped;
    import.module = nodes_[i].name;
    std::erase_if(narrowing.added, [&](const Import& lesser) {
      return lesser.module == import.module && lesser.isMeta == import.isMeta;
    });
    narrowing.added.push_back(std::move(import));
    missing -= nodes_[i].sight.exported;
  }
  const bool isBack = std::ranges::any_of(narrowing.added, [&](const Import& import) {
    return import.module == narrowing.dropped.module &&
           import.isPublic >= narrowing.dropped.isPublic;
  });
  if (isBack || missingAfter(index, narrowing).any()) return std::nullopt;
  std::ranges::stable_sort(narrowing.added, {}, &Import::module);
  return narrowing;
}

Loss ImportVisibility::lossFrom(const std::string& module, const Narrowing& narrowing) const {
  Loss loss;
  for (const auto& [index, sight] : sightsAfter(indices_.at(module), narrowing)) {
    const Node& node = nodes_[index];
    const size_t lost = (node.sight.visible - sight.visible).count();
    if (lost > 0 && index >= modules_) loss.reachesUnbuiltFile = true;
    if (lost == 0 || !node.isOwn) continue;
    loss.loadedModules += static_cast<int>(lost);
    loss.shareOfImports[node.name] =
        static_cast<double>(lost) / static_cast<double>(node.sight.visible.count());
  }
  return loss;
}

void ImportVisibility::apply(const std::string& module, const Narrowing& narrowing) {
  const size_t index = indices_.at(module);
  for (auto& [other, sight] : sightsAfter(index, narrowing)) nodes_[other].sight = std::move(sight);
  nodes_[index].imports = edgesAfter(index, narrowing);
}

bool ImportVisibility::usesDirectly(const std::string& module, const std::string& imported) const {
  return nodes_[indices_.at(module)].needs[indices_.at(imported)];
}

}  // namespace benchwarmer::fix
