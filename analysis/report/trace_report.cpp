#include "analysis/report/trace_report.hpp"

#include <fmt/format.h>

#include <cmath>

#include "analysis/model/trace_json.hpp"
#include "analysis/report/constants.hpp"
#include "analysis/report/tables.hpp"
#include "analysis/report/units.hpp"
#include "analysis/support/json.hpp"

namespace benchwarmer::report {
namespace {

// Starting Lean, importing, parsing, saving and the profiler's own work.
double untracedSeconds(const TraceView& view) {
  return std::max(view.usage.cpuSeconds - view.tree.fileTotal, 0.0);
}

Section sharesSection(const char* title, const char* column, Metric metric,
                      const std::map<std::string, double>& costs) {
  constexpr size_t kRows = 8;
  std::vector<std::pair<std::string, double>> ranked(costs.begin(), costs.end());
  std::ranges::stable_sort(ranked, std::greater(), [](const auto& entry) { return entry.second; });
  double total = 0;
  for (const auto& entry : ranked) total += entry.second;
  Section section{title};
  addTable(section, tableOf({{column},
                             {metric == Metric::heartbeats ? "Heartbeats" : "Time", true},
                             {"Share", true}},
                            ranked, kRows, [&](const auto& entry) {
                              return Row{{entry.first},
                                         {formatMetric(metric, entry.second)},
                                         {formatShare(entry.second / total)}};
                            }));
  return section;
}

}  // namespace

Document describeTrace(const TraceView& view) {
  const bool inSeconds = view.clock == Clock::seconds;
  const Metric metric = inSeconds ? Metric::wallSeconds : Metric::heartbeats;
  Table table{{{inSeconds ? "Time" : "Heartbeats", true}, {"Share", true}, {"Step"}}};
  double shown = 0;
  const auto addRow = [&](double cost, Text step) {
    table.rows.push_back(
        {{formatMetric(metric, cost)}, {formatShare(cost / view.tree.total)}, std::move(step)});
  };
  for (const lean::TraceStep& step : view.tree.steps) {
    const std::string line = step.line > 0 ? fmt::format(" (line {})", step.line) : "";
    if (step.depth > 0) {
      addRow(step.cost, {std::string(2 * static_cast<size_t>(step.depth), ' ') + step.text + line});
      continue;
    }
    shown += step.cost;
    addRow(step.cost, {code(step.text), line});
  }
  if (view.tree.total - shown > view.tree.total / 1000) {
    addRow(view.tree.total - shown, {"(declarations under the threshold)"});
  }
  std::string summary =
      fmt::format("Lean took {} and {} of CPU time.", formatSeconds(view.usage.wallSeconds),
                  formatSeconds(view.usage.cpuSeconds));
  if (inSeconds) {
    summary += fmt::format(" Of that, {} is untraced: imports, parsing and the profiler itself.",
                           formatSeconds(untracedSeconds(view)));
  }
  Section constants{"By constant"};
  addTable(constants, constantsTable(view.tree.constants, nullptr, {}));
  Document document{"Trace of " + view.file,
                    {{.blocks = {Paragraph{{summary}}, table}},
                     sharesSection("By tactic", "Activity", metric, view.tree.activities),
                     constants,
                     sharesSection("By Lean's categories, for all that was compiled", "Category",
                                   Metric::wallSeconds, view.categorySeconds)}};
  std::erase_if(document.sections, [](const Section& section) { return section.blocks.empty(); });
  return document;
}

std::string traceToJson(const TraceView& view) {
  const bool inSeconds = view.clock == Clock::seconds;
  json::Writer out;
  out.beginObject().field("schema", "benchwarmer.trace/v1").field("file", view.file);
  out.field("unit", inSeconds ? "seconds" : "heartbeats").field("total", view.tree.total);
  out.field("wall_seconds", view.usage.wallSeconds).field("cpu_seconds", view.usage.cpuSeconds);
  out.field("untraced_seconds", inSeconds ? std::optional(untracedSeconds(view)) : std::nullopt);
  out.objects("steps", view.tree.steps, [&](const lean::TraceStep& step) {
    out.field("depth", step.depth).field("text", step.text).field("cost", step.cost);
    if (step.line > 0) out.field("line", step.line);
  });
  out.objects("constants", view.tree.constants,
              [&](const ConstantCount& constant) { writeConstantCount(out, constant); });
  out.field("activities", view.tree.activities).field("category_seconds", view.categorySeconds);
  return out.endObject().str();
}

std::string toChromeTrace(const TraceView& view) {
  const double microseconds = view.clock == Clock::seconds ? 1e6 : 1e3;
  std::vector<double> nextStart{0};  // At each depth.
  json::Writer out;
  out.beginObject().objects("traceEvents", view.tree.steps, [&](const lean::TraceStep& step) {
    nextStart.resize(step.depth + 1);
    const double start = nextStart.back();
    const double duration = std::floor(std::max(step.cost, 0.0) * microseconds);
    nextStart.back() += duration;
    nextStart.push_back(start);
    out.field("name", step.text).field("ph", "X").field("pid", 0).field("tid", 0);
    out.field("ts", start).field("dur", duration);
  });
  return out.endObject().str();
}

}  // namespace benchwarmer::report
