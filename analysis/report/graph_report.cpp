#include "analysis/report/graph_report.hpp"

#include <fmt/format.h>

#include <array>

#include "analysis/graph/rebuild.hpp"
#include "analysis/graph/schedule.hpp"
#include "analysis/model/path_advice_json.hpp"
#include "analysis/report/advice_report.hpp"
#include "analysis/report/printable.hpp"
#include "analysis/report/tables.hpp"
#include "analysis/report/units.hpp"
#include "analysis/support/json.hpp"
#include "analysis/support/text.hpp"

namespace benchwarmer::report {
namespace {

constexpr std::array kCoreCounts{1, 2, 4, 8, 16, 32, 64};

Section coresSection(const Run& run, const BuildPath& longest) {
  Table table{{{"Cores", true}, {"Clean build", true}}};

  for (const int cores : kCoreCounts) {
    const double seconds = simulateBuildSeconds(run, cores);
    table.rows.push_back({{std::to_string(cores)}, {formatSeconds(seconds)}});
    if (seconds <= longest.seconds * 1.001) break;
  }
  return {"Simulated build time, at one module a core", false, {table}};
}

Section editCostSection(std::vector<EditCost> costs, const Options& options) {
  std::erase_if(costs, [](const EditCost& cost) { return cost.module->kind != StepKind::lean; });
  std::ranges::stable_sort(costs, std::greater(), &EditCost::rebuildSeconds);
  return {"Dearest modules to edit",
          false,
          {tableOf({{"Module"}, {"Modules rebuilt", true}, {"Their time", true}}, costs,
                   options.maxRows, [](const EditCost& cost) {
                     return Row{{code(cost.module->name)},
                                {formatCount(cost.rebuiltModules)},
                                {formatSeconds(cost.rebuildSeconds)}};
                   })}};
}

Section meanShareSection(std::vector<EditCost> costs, const Options& options) {
  std::ranges::stable_sort(costs, std::greater(), &EditCost::meanShare);
  return {"Largest shares of the mean rebuild",
          false,
          {tableOf({{"Module"}, {"Time", true}, {"Share", true}}, costs, options.maxRows,
                   [](const EditCost& cost) {
                     return Row{{code(cost.module->name)},
                                {formatSeconds(cost.module->wallSeconds)},
                                {formatShare(cost.meanShare)}};
                   })}};
}

}  // namespace

Document describeGraph(const Run& run, const Options& options) {
  const RebuildAnalysis rebuilds = analyseRebuilds(run);
  const BuildPath path = longestPath(run);
  Section rebuildPath = longestPathSection(rebuilds.path, options, &run);
  rebuildPath.title = "Longest path that one edit rebuilds";
  if (std::ranges::equal(path.steps, rebuilds.path.steps, {}, &PathStep::module,
                         &PathStep::module)) {
    rebuildPath.blocks = {Paragraph{{"The same: no private import stops a change along it."}}};
  }
  return {"Build Graph",
          {longestPathSection(path, options, &run), adviceSection(run.advice, options.maxRows),
           rebuildPath, coresSection(run, path), editCostSection(rebuilds.costs, options),
           meanShareSection(rebuilds.costs, options)}};
}

std::string graphToJson(const Run& run) {
  const RebuildAnalysis rebuilds = analyseRebuilds(run);
  json::Writer out;
  const auto writeStep = [&](const PathStep& step) {
    out.field("module", step.module).field("seconds", step.seconds);
  };
  out.beginObject().field("schema", "benchwarmer.graph/v1");
  out.objects("longest_path", longestPath(run).steps, writeStep);
  out.objects("rebuild_path", rebuilds.path.steps, writeStep);
  writeAdvice(out, run.advice);
  out.objects("simulated", kCoreCounts, [&](int cores) {
    out.field("cores", cores).field("seconds", simulateBuildSeconds(run, cores));
  });
  std::vector<EditCost> modules;
  std::vector<EditCost> otherSteps;
  for (const EditCost& cost : rebuilds.costs) {
    (cost.module->kind == StepKind::lean ? modules : otherSteps).push_back(cost);
  }
  out.objects("other_steps", otherSteps, [&](const EditCost& cost) {
    out.field("name", cost.module->name).field("seconds", cost.module->wallSeconds);
    out.field("mean_rebuild_share", cost.meanShare);
  });
  out.objects("modules", modules, [&](const EditCost& cost) {
    out.field("name", cost.module->name).field("seconds", cost.module->wallSeconds);
    out.field("edit_rebuilds_modules", cost.rebuiltModules);
    out.field("edit_rebuilds_seconds", cost.rebuildSeconds)
        .field("mean_rebuild_share", cost.meanShare);
  });
  return out.endObject().str();
}

std::string toGraphviz(const Run& run) {
  std::map<std::string_view, ptrdiff_t> placeOnPath;
  const BuildPath path = longestPath(run);
  for (const PathStep& step : path.steps) placeOnPath[step.module] = &step - path.steps.data();
  const ImportGraph graph = importGraphOf(run);
  std::string dot = "digraph imports {\n  node [shape=box];\n";
  for (size_t i = 0; i < run.modules.size(); ++i) {
    const Module& module = run.modules[i];
    const auto place = placeOnPath.find(module.name);
    const bool onPath = place != placeOnPath.end();
    const std::string label =
        replaceAll(replaceAll(printable(module.name), "\\", "\\\\"), "\"", "\\\"");
    dot += fmt::format("  m{} [label=\"{}\\n{}\"{}];\n", i, label,
                       formatSeconds(module.wallSeconds), onPath ? ", penwidth=3" : "");
    for (const auto& [other, import] : graph.imports[i]) {
      const bool bold =
          onPath && place->second > 0 && path.steps[place->second - 1].module == import->module;
      dot += fmt::format("  m{} -> m{} [style={}, penwidth={}];\n", other, i,
                         import->isPublic ? "solid" : "dashed", bold ? 3 : 1);
    }
  }
  return dot + "}\n";
}

}  // namespace benchwarmer::report
