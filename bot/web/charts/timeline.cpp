#include <algorithm>

#include "analysis/graph/schedule.hpp"
#include "analysis/report/units.hpp"
#include "analysis/support/text.hpp"
#include "bot/web/charts/axis.hpp"
#include "bot/web/charts/labels.hpp"
#include "bot/web/charts/run_charts.hpp"
#include "bot/web/view/page.hpp"

namespace benchwarmer::web {
namespace {

constexpr int kMaxLanes = 16;
constexpr size_t kMaxBars = 400;
constexpr double kLaneHeight = 24;

bool hasImportGraph(const Run& run) {
  return run.recordedLongestPath.empty();
}

// The longest path, then the longest modules of the first lanes.
std::vector<ScheduledModule> barsWorthDrawing(const Run& run) {
  std::vector<ScheduledModule> bars = buildTimeline(run);
  const int lanes = hasImportGraph(run) ? kMaxLanes : 1;
  std::erase_if(bars, [&](const auto& bar) { return bar.lane >= lanes || bar.end <= bar.start; });
  std::stable_sort(bars.begin(), bars.end(), [](const auto& a, const auto& b) {
    return std::pair(a.lane == 0, a.end - a.start) > std::pair(b.lane == 0, b.end - b.start);
  });
  bars.resize(std::min(bars.size(), kMaxBars));
  std::stable_sort(bars.begin(), bars.end(), [](const auto& a, const auto& b) {
    return std::pair(a.lane, a.start) < std::pair(b.lane, b.start);
  });
  return bars;
}

}  // namespace

Html drawTimeline(const Run& run, const RunUrl& url) {
  const std::vector<ScheduledModule> drawn = barsWorthDrawing(run);
  if (drawn.empty()) return {};
  double end = 0;
  for (const ScheduledModule& bar : drawn) end = std::max(end, bar.end);

  std::vector<Slots> bars;
  bool hasOtherSteps = false;
  for (const ScheduledModule& bar : drawn) {
    const std::string& name = bar.module->name;
    const double width = 100 * (bar.end - bar.start) / end;
    const bool isModule = bar.module->kind == StepKind::lean;
    hasOtherSteps = hasOtherSteps || !isModule;
    bars.push_back({{"x", 100 * bar.start / end},
                    {"y", bar.lane * kLaneHeight},
                    {"width", width},
                    {"onPath", bar.lane == 0},
                    {"label", shortLabel(name)},
                    {"name", shorten(name, 120)},
                    {"time", report::formatSeconds(bar.end - bar.start)},
                    {"isOtherStep", !isModule},
                    {"url", isModule ? url({{"view", "declarations"}, {"module", name}})
                                     : url({{"view", "steps"}})}});
  }
  std::vector<Slots> ticks;
  for (const double tick : Axis::coveringSeconds(0, end, 5).ticks()) {
    if (tick > 0.9 * end) break;
    ticks.push_back(
        {{"x", 100 * tick / end}, {"label", tick > 0 ? report::formatSeconds(tick) : "0"}});
  }
  const size_t hidden = run.modules.size() - drawn.size();
  return card("Build timeline",
              fill("timeline", {{"height", (drawn.back().lane + 1) * kLaneHeight + 20},
                                {"bars", std::move(bars)},
                                {"ticks", ticks},
                                {"pathUrl", url({{"view", "path"}})},
                                {"hasOtherSteps", hasOtherSteps},
                                {"hasImports", hasImportGraph(run)},
                                {"hidden", hidden > 0 ? report::counted(hidden, "step") : ""}}));
}

}  // namespace benchwarmer::web
