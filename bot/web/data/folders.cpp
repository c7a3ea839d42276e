#include "bot/web/data/folders.hpp"

#include <algorithm>
#include <functional>
#include <iterator>
#include <map>
#include <string>

namespace benchwarmer::web {
namespace {

constexpr double kNearlyEverything = 0.9;

std::vector<Patch> patchesWithin(const Patch& folder) {
  std::map<std::string_view, Patch> byPrefix;
  for (const ModuleCost& module : folder.modules) {
    const auto prefix = module.name.substr(0, module.name.find('.', folder.prefix.size() + 1));
    Patch& patch = byPrefix.try_emplace(prefix, Patch{prefix}).first->second;
    patch.modules.push_back(module);
    patch.cost += module.cost;
  }
  std::vector<Patch> patches;
  patches.reserve(byPrefix.size());
  for (auto& entry : byPrefix) patches.push_back(std::move(entry.second));
  return patches;
}

}  // namespace

Metric costMetricOf(const Run& run) {
  const auto hasHeartbeats = [](const Module& module) { return module.heartbeats.has_value(); };
  return std::ranges::any_of(run.modules, hasHeartbeats) ? Metric::heartbeats : Metric::wallSeconds;
}

Patch openFolder(const Run& run, std::string_view prefix) {
  const Metric metric = costMetricOf(run);
  Patch folder{prefix};
  const std::string below = std::string(prefix) + ".";
  for (const Module& module : run.modules) {
    const double cost = module.kind == StepKind::lean ? module[metric].value_or(0) : 0;
    if (cost > 0 && (prefix.empty() || module.name == prefix || module.name.starts_with(below))) {
      folder.modules.push_back({module.name, cost});
      folder.cost += cost;
    }
  }
  for (int depth = 0; depth < kMaxFolderDepth && folder.modules.size() > 1; ++depth) {
    std::vector<Patch> inside = patchesWithin(folder);
    if (inside.size() > 1) break;
    folder = std::move(inside.front());
  }
  return folder;
}

std::vector<Patch> childrenOf(const Patch& folder) {
  std::vector<Patch> children = patchesWithin(folder);
  for (int depth = 0; depth < kMaxFolderDepth; ++depth) {
    const auto bulk = std::ranges::find_if(children, [&](const Patch& child) {
      return !child.isModule() && child.cost > kNearlyEverything * folder.cost;
    });
    if (bulk == children.end()) break;
    std::vector<Patch> inside = patchesWithin(*bulk);
    children.erase(bulk);
    std::ranges::move(inside, std::back_inserter(children));
  }
  std::ranges::stable_sort(children, std::greater(), &Patch::cost);
  return children;
}

std::vector<Patch> withRestJoined(std::vector<Patch> children, const Patch& folder, double least,
                                  size_t most) {
  size_t kept = 0;
  while (kept < std::min(most, children.size()) && children[kept].cost >= least) ++kept;
  if (kept + 1 >= children.size()) return children;
  Patch rest{.prefix = folder.prefix, .isRest = true};
  for (size_t i = kept; i < children.size(); ++i) {
    std::ranges::copy(children[i].modules, std::back_inserter(rest.modules));
    rest.cost += children[i].cost;
  }
  children.resize(kept);
  children.push_back(std::move(rest));
  return children;
}

}  // namespace benchwarmer::web
