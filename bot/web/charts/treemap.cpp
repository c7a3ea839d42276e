#include <algorithm>
#include <map>

#include "analysis/report/units.hpp"
#include "analysis/support/text.hpp"
#include "bot/web/charts/labels.hpp"
#include "bot/web/charts/run_charts.hpp"
#include "bot/web/charts/squarify.hpp"
#include "bot/web/data/unit.hpp"
#include "bot/web/view/page.hpp"

namespace benchwarmer::web {
namespace {

constexpr Box kCanvas = {0, 0, 200, 100};
constexpr double kSmallestTileShare = 1.0 / 300;
constexpr size_t kHues = 6;
constexpr int kMaxFolderDepth = 12;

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
    if (module.kind != StepKind::lean) continue;
    const double cost = (byHeartbeats ? module.heartbeats : module.wallSeconds).value_or(0);
    if (cost > 0 && (prefix.empty() || module.name == prefix || module.name.starts_with(below))) {
      folder.modules.push_back({module.name, cost});
      folder.cost += cost;
    }
  }
  for (int depth = 0; depth < kMaxFolderDepth && folder.modules.size() > 1; ++depth) {
    std::vector<Patch> inside = patchesWithin(folder, 0);
    if (inside.size() > 1) break;
    folder = std::move(inside.front());
  }
  return folder;
}

struct Tile {
  Patch patch;
  Box box;
  size_t hue = 0;
};

// Opens two levels, and more where a folder would be a large blank. The folders inside one that
// holds nearly everything get a hue each.
void addTiles(std::vector<Tile>& tiles, Tile tile, double totalCost, int depth) {
  const double share = tile.patch.cost / totalCost;
  if (tile.patch.modules.size() == 1 || tile.patch.isRemainder || depth == kMaxFolderDepth ||
      (depth >= 2 && share < 0.15)) {
    tiles.push_back(std::move(tile));
    return;
  }
  std::vector<Patch> patches = patchesWithin(tile.patch, totalCost * kSmallestTileShare);
  const std::vector<Box> boxes = layOut(patches, tile.box);
  for (size_t i = 0; i < patches.size(); ++i) {
    const size_t hue = share > 0.9 ? i % kHues : tile.hue;
    addTiles(tiles, {std::move(patches[i]), boxes[i], hue}, totalCost, depth + 1);
  }
}

Slots describeTile(const Tile& tile, const Patch& folder, Unit unit, const RunUrl& url) {
  const Patch& patch = tile.patch;
  const bool isModule = patch.modules.size() == 1;
  const std::string name(isModule ? patch.modules.front().name : patch.prefix);
  std::string_view label = patch.isRemainder && !isModule ? "Others" : name.c_str();
  consumePrefix(label, std::string(folder.prefix) + ".");
  http::Fields target = {{"folder", name}};
  if (name == folder.prefix) target = {{"view", "modules"}, {"q", name}};
  if (isModule) target = {{"view", "declarations"}, {"module", name}};
  const double width = 100 * tile.box.width / kCanvas.width;
  const double room = tile.box.height >= 11 ? width : 0;
  return {{"url", url(target)},
          {"x", 100 * tile.box.x / kCanvas.width},
          {"y", tile.box.y},
          {"width", width},
          {"height", tile.box.height},
          {"hue", std::to_string(tile.hue)},
          {"label", fittingName(label, room)},
          {"shortLabel", fittingName(label, room / kPhoneShrinkage)},
          {"figure", formatFigure(unit, patch.cost)},
          {"count", isModule ? "" : report::counted(patch.modules.size(), "module")},
          {"name", shorten(name, 120)},
          {"share", report::formatShare(patch.cost / folder.cost)}};
}

Html folderTrail(std::string_view folder, const RunUrl& url) {
  if (folder.empty()) return {};
  std::vector<Link> trail = {{"All", url({})}};
  std::string prefix;
  for (const std::string_view part : split(folder, '.')) {
    if (std::ssize(trail) > kMaxFolderDepth) break;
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
  std::vector<Tile> laidOut;
  addTiles(laidOut, {folder, kCanvas}, folder.cost, 0);
  std::vector<Slots> tiles;
  tiles.reserve(laidOut.size());
  for (const Tile& tile : laidOut) {
    tiles.push_back(describeTile(tile, folder, byHeartbeats ? Unit::count : Unit::seconds, url));
  }
  return card(byHeartbeats ? "Heartbeats by folder" : "Build time by folder",
              fill("treemap", {{"tiles", std::move(tiles)}}), folderTrail(prefix, url));
}

}  // namespace benchwarmer::web
