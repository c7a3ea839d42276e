#include <string>
#include <vector>

#include "analysis/report/units.hpp"
#include "analysis/support/text.hpp"
#include "bot/web/charts/labels.hpp"
#include "bot/web/charts/run_charts.hpp"
#include "bot/web/charts/squarify.hpp"
#include "bot/web/data/folders.hpp"
#include "bot/web/data/unit.hpp"
#include "bot/web/view/page.hpp"

namespace benchwarmer::web {
namespace {

constexpr Box kCanvas = {0, 0, 150, 100};
constexpr double kSmallestTileShare = 1.0 / 300;
constexpr double kLargestClosedFolderShare = 0.1;
constexpr size_t kMaxFolderRows = 200;
constexpr size_t kMaxLabelBytes = 120;
constexpr size_t kHues = 6;

struct Tile {
  Patch patch;
  Box box;
  size_t hue = 0;
};

// A child of the open folder has its row's hue, and so has all that is inside it. A folder is
// opened where it would be a large blank.
void addTiles(std::vector<Tile>& tiles, const Tile& folder, double totalCost, int depth) {
  std::vector<Patch> patches = withRestJoined(childrenOf(folder.patch), folder.patch,
                                              totalCost * kSmallestTileShare, SIZE_MAX);
  std::vector<double> costs;
  costs.reserve(patches.size());
  for (const Patch& patch : patches) costs.push_back(patch.cost);
  const std::vector<Box> boxes = squarify(costs, folder.box);
  for (size_t i = 0; i < patches.size(); ++i) {
    Tile tile{std::move(patches[i]), boxes[i], depth == 0 ? i % kHues : folder.hue};
    if (tile.patch.isModule() || tile.patch.isRest || depth == kMaxFolderDepth ||
        tile.patch.cost < totalCost * kLargestClosedFolderShare) {
      tiles.push_back(std::move(tile));
    } else {
      addTiles(tiles, tile, totalCost, depth + 1);
    }
  }
}

std::string folderUrl(const RunUrl& url, std::string_view prefix) {
  const std::string page = url({{"folder", std::string(prefix)}});
  return page.empty() ? "" : page + "#folders";
}

std::string urlOf(const Patch& patch, const Patch& folder, const RunUrl& url) {
  const std::string name(patch.name());
  if (patch.isModule()) return url({{"view", "declarations"}, {"module", name}});
  return name == folder.prefix ? url({{"view", "modules"}, {"q", name}}) : folderUrl(url, name);
}

// What a tile and a row have in common.
Slots describePatch(const Patch& patch, const Patch& folder, Unit unit, const RunUrl& url) {
  std::string_view inside = patch.name();
  consumePrefix(inside, std::string(folder.prefix) + ".");
  const std::string count = report::counted(patch.modules.size(), "module");
  return {{"url", urlOf(patch, folder, url)},
          {"name", patch.isRest ? "The rest" : shorten(inside, kMaxLabelBytes)},
          {"count", patch.isModule() ? "" : count},
          {"figure", formatFigure(unit, patch.cost)},
          {"share", report::formatShare(patch.cost / folder.cost)}};
}

std::vector<Slots> tileSlots(const Patch& folder, Unit unit, const RunUrl& url) {
  std::vector<Tile> tiles;
  addTiles(tiles, {folder, kCanvas}, folder.cost, 0);
  std::vector<Slots> slots;
  for (const Tile& tile : tiles) {
    const Html label =
        shortLabel(tile.patch.isRest ? std::to_string(tile.patch.modules.size()) + " more"
                                     : tile.patch.name());
    Slots& slot = slots.emplace_back(describePatch(tile.patch, folder, unit, url));
    slot.insert(slot.end(), {{"x", 100 * tile.box.x / kCanvas.width},
                             {"y", tile.box.y},
                             {"width", 100 * tile.box.width / kCanvas.width},
                             {"height", tile.box.height},
                             {"hue", std::to_string(tile.hue)},
                             {"label", label}});
  }
  return slots;
}

std::vector<Slots> folderRowSlots(const Patch& folder, Unit unit, const RunUrl& url) {
  std::vector<Slots> rows;
  for (const Patch& child : withRestJoined(childrenOf(folder), folder, 0, kMaxFolderRows)) {
    const std::string hue = std::to_string(rows.size() % kHues);
    rows.emplace_back(describePatch(child, folder, unit, url)).emplace_back("hue", hue);
  }
  return rows;
}

std::vector<Link> folderTrail(std::string_view folder, const RunUrl& url) {
  if (folder.empty()) return {};
  std::vector<Link> trail = {{"All", folderUrl(url, "")}};
  std::string prefix;
  for (const std::string_view part : split(folder, '.')) {
    if (std::ssize(trail) > kMaxFolderDepth) break;
    prefix += (prefix.empty() ? "" : ".") + std::string(part);
    trail.push_back({std::string(part), folderUrl(url, prefix), prefix == folder});
  }
  return trail;
}

}  // namespace

Html drawTreemap(const Run& run, std::string_view prefix, const RunUrl& url) {
  const Patch folder = openFolder(run, prefix);
  if (folder.modules.empty()) return {};
  const MetricRow& metric = rowOf(costMetricOf(run));
  const Unit unit = unitOf(metric.metric);
  const Html body =
      fill("treemap",
           {{"tiles", tileSlots(folder, unit, url)},
            {"rows", folderRowSlots(folder, unit, url)},
            {"metric", metric.label},
            {"folder", folder.prefix.empty() ? "All" : shorten(folder.prefix, kMaxLabelBytes)},
            {"modules", report::counted(folder.modules.size(), "module")},
            {"total", formatFigure(unit, folder.cost)}});
  return fill("card",
              {{"id", "folders"},
               {"title", std::string(metric.totalLabel) + " by folder"},
               {"body", body},
               {"aside", fill("choices", {{"choices", linkSlots(folderTrail(prefix, url))}})}});
}

}  // namespace benchwarmer::web
