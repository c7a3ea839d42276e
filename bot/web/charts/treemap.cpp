#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "analysis/report/units.hpp"
#include "analysis/support/text.hpp"
#include "bot/web/charts/run_charts.hpp"
#include "bot/web/charts/squarify.hpp"
#include "bot/web/view/listing_html.hpp"
#include "bot/web/view/page.hpp"

namespace benchwarmer::web {
namespace {

constexpr Box kCanvas = {0, 0, 200, 100};
constexpr double kSmallestTileShare = 1.0 / 300;
constexpr size_t kHues = 6;

struct ModuleCost {
  std::string_view name;
  double cost = 0;
};

// A folder, one module, or several that are each too small to draw.
struct Patch {
  std::string_view prefix;
  std::vector<ModuleCost> modules;
  double cost = 0;
  bool isRemainder = false;
};

// Dearest first. A module that has the folder's own name is a patch of its own.
std::vector<Patch> patchesWithin(const Patch& folder, double smallestCost) {
  std::map<std::string_view, Patch> byPrefix;
  for (const ModuleCost& module : folder.modules) {
    const auto prefix = module.name.substr(0, module.name.find('.', folder.prefix.size() + 1));
    Patch& patch = byPrefix.try_emplace(prefix, Patch{prefix}).first->second;
    patch.modules.push_back(module);
    patch.cost += module.cost;
  }
  std::vector<Patch> patches;
  Patch remainder{.prefix = folder.prefix, .isRemainder = true};
  for (auto& [prefix, patch] : byPrefix) {
    if (patch.cost >= smallestCost) {
      patches.push_back(std::move(patch));
    } else {
      remainder.modules.insert(remainder.modules.end(), patch.modules.begin(), patch.modules.end());
      remainder.cost += patch.cost;
    }
  }
  if (remainder.cost > 0) patches.push_back(std::move(remainder));
  std::stable_sort(patches.begin(), patches.end(),
                   [](const Patch& a, const Patch& b) { return a.cost > b.cost; });
  return patches;
}

std::vector<Box> layOut(const std::vector<Patch>& patches, const Box& space) {
  std::vector<double> costs;
  costs.reserve(patches.size());
  for (const Patch& patch : patches) costs.push_back(patch.cost);
  return squarify(costs, space);
}

// Goes on down while a folder holds nothing but one other.
Patch openFolder(const Run& run, std::string_view prefix, bool byHeartbeats) {
  Patch folder{prefix};
  const std::string below = std::string(prefix) + ".";
  for (const Module& module : run.modules) {
    const double cost = (byHeartbeats ? module.heartbeats : module.wallSeconds).value_or(0);
    if (cost > 0 && (prefix.empty() || module.name == prefix || module.name.starts_with(below))) {
      folder.modules.push_back({module.name, cost});
      folder.cost += cost;
    }
  }
  while (folder.modules.size() > 1) {
    std::vector<Patch> inside = patchesWithin(folder, 0);
    if (inside.size() > 1) break;
    folder = std::move(inside.front());
  }
  return folder;
}

Slots describeTile(const Patch& tile, const Patch& folder, Unit unit, const RunUrl& url) {
  const bool isModule = tile.modules.size() == 1;
  const std::string name(isModule ? tile.modules.front().name : tile.prefix);
  const std::string count = report::counted(tile.modules.size(), "module");
  std::string_view label = name;
  consumePrefix(label, std::string(folder.prefix) + ".");
  const std::string figure = formatFigure(unit, tile.cost);
  const http::Fields target = isModule ? http::Fields{{"view", "declarations"}, {"module", name}}
                              : tile.isRemainder && name == folder.prefix
                                  ? http::Fields{{"view", "modules"}, {"q", name}}
                                  : http::Fields{{"folder", name}};
  return {{"url", url(target)},
          {"label", tile.isRemainder && !isModule ? "Others" : shorten(label, 60)},
          {"figure", figure},
          {"count", isModule ? "" : count},
          {"name", shorten(name, 120)},
          {"share", report::formatShare(tile.cost / folder.cost)}};
}

Html folderTrail(std::string_view folder, const RunUrl& url) {
  if (folder.empty()) return {};
  std::vector<Link> trail = {{"All", url({})}};
  std::string prefix;
  for (const std::string_view part : split(folder, '.')) {
    prefix += (prefix.empty() ? "" : ".") + std::string(part);
    trail.push_back({std::string(part), url({{"folder", prefix}}), prefix == folder});
  }
  return fill("choices", {{"choices", linkSlots(trail)}});
}

}  // namespace

Html drawTreemap(const Run& run, std::string_view prefix, const RunUrl& url) {
  const bool byHeartbeats = std::any_of(run.modules.begin(), run.modules.end(),
                                        [](const Module& m) { return m.heartbeats.has_value(); });
  const Patch folder = openFolder(run, prefix, byHeartbeats);
  if (folder.modules.empty()) return {};
  const double smallestCost = folder.cost * kSmallestTileShare;
  const std::vector<Patch> groups = patchesWithin(folder, smallestCost);
  const std::vector<Box> groupBoxes = layOut(groups, kCanvas);
  std::vector<Slots> tiles;
  for (size_t g = 0; g < groups.size(); ++g) {
    const std::vector<Patch> patches =
        groups[g].isRemainder ? std::vector{groups[g]} : patchesWithin(groups[g], smallestCost);
    const std::vector<Box> boxes = layOut(patches, groupBoxes[g]);
    for (size_t i = 0; i < patches.size(); ++i) {
      const double width = 100 * boxes[i].width / kCanvas.width;
      Slots tile =
          describeTile(patches[i], folder, byHeartbeats ? Unit::count : Unit::seconds, url);
      tile.insert(tile.end(), {{"x", 100 * boxes[i].x / kCanvas.width},
                               {"y", boxes[i].y},
                               {"width", width},
                               {"height", boxes[i].height},
                               {"hue", std::to_string(g % kHues)},
                               {"labelled", width >= 6 && boxes[i].height >= 12},
                               {"narrow", width < 14}});
      tiles.push_back(std::move(tile));
    }
  }
  return card(byHeartbeats ? "Heartbeats by folder" : "Build time by folder",
              fill("treemap", {{"tiles", std::move(tiles)}}), folderTrail(prefix, url));
}

}  // namespace benchwarmer::web
