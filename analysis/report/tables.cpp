#include "analysis/report/tables.hpp"

#include <fmt/format.h>

#include "analysis/comparison/notices.hpp"
#include "analysis/model/contents.hpp"
#include "analysis/report/units.hpp"
#include "analysis/statistics/summary.hpp"
#include "analysis/support/text.hpp"

namespace benchwarmer::report {
namespace {

struct RankedDeclaration {
  double cost = 0;
  const Module* module = nullptr;
  const Declaration* declaration = nullptr;
};

void sortDearestFirst(std::vector<RankedDeclaration>& ranked, size_t needed) {
  const auto middle = ranked.begin() + static_cast<ptrdiff_t>(std::min(needed, ranked.size()));
  std::ranges::partial_sort(ranked, middle, std::greater(), &RankedDeclaration::cost);
}

Text secondsOf(const Declaration& declaration) {
  const bool estimated = declaration.seconds && declaration.secondsEstimated;
  return {(estimated ? "≈" : "") + formatSeconds(declaration.seconds)};
}

Text topCategoryOf(const Module& module) {
  const std::pair<const std::string, double>* top = nullptr;
  for (const auto& category : module.categorySeconds) {
    if (category.first.starts_with("blocked")) continue;
    if (top == nullptr || category.second > top->second) top = &category;
  }
  return top == nullptr ? Text{} : Text{top->first + " " + formatSeconds(top->second)};
}

}  // namespace

std::string sourceUrl(const std::string& root, std::string_view path, int line) {
  constexpr size_t kMaxPathBytes = 500;
  // The path comes from an artifact, and must not lead out of the repository.
  const bool linkable = !path.empty() && path.size() < kMaxPathBytes &&
                        fmt::format("/{}/", path).find("/../") == std::string::npos;
  if (root.empty() || !linkable) return "";
  return root + percentEncode(path, "/") + (line > 0 ? fmt::format("#L{}", line) : "");
}

Span placeOf(const Location& where, const Links& links) {
  return code(where.declaration.empty() ? where.module : where.declaration,
              sourceUrl(links.source, where.path, where.line));
}

Text declarationAt(const Location& where, const Links& links) {
  Text text{placeOf(where, links)};
  if (text.front().url.empty() && where.line != 0) {
    text.emplace_back(fmt::format(" ({}:{})", where.path, where.line));
  }
  return text;
}

void addTable(Section& section, Table table, std::string list) {
  table.list = std::move(list);
  if (!table.rows.empty()) section.blocks.emplace_back(std::move(table));
}

void appendLinks(Text& text, const Links& links) {
  if (!links.details.empty()) append(text, {" · ", link("details", links.details)});
  if (!links.perfetto.empty()) append(text, {" · ", link("Perfetto", links.perfetto)});
}

void quoteModuleErrors(Section& section, const Run& run, const Links& links) {
  constexpr size_t kMostQuoted = 3;
  size_t quoted = 0;
  for (const Module& module : run.modules) {
    if (module.status != ModuleStatus::failed || module.error.empty()) continue;
    section.blocks.emplace_back(Paragraph{{placeOf(locate(module), links), ":"}});
    section.blocks.emplace_back(Verbatim{module.error});
    if (++quoted == kMostQuoted) break;
  }
}

Section failureSection(const Run& run, const Options& options) {
  Section section;
  if (run.failure.empty()) return section;
  const std::string_view headline = splitLines(run.failure)[0];
  section.blocks.emplace_back(Warning{{"This run is partial. " + std::string(headline)}});
  const std::string_view detail = trim(std::string_view(run.failure).substr(headline.size()));
  if (!detail.empty()) section.blocks.emplace_back(Verbatim{std::string(detail)});
  quoteModuleErrors(section, run, options.links);
  return section;
}

Section buildTimesSection(const Run& run, const Options& options) {
  std::vector<const Module*> modules = modulesOf(run);
  std::ranges::stable_sort(modules, std::greater(), &Module::wallSeconds);
  std::vector<Column> columns{{"Module"}};
  std::vector<Metric> shown;
  for (const MetricRow& row : kMetrics) {
    const auto hasIt = [&](const Module* module) { return (*module)[row.metric].has_value(); };
    if (!row.isOfModules() || std::ranges::none_of(modules, hasIt)) continue;
    shown.push_back(row.metric);
    columns.push_back({std::string(row.label), true});
  }
  if (contentsOf(run).heartbeats) columns.push_back({"Largest part"});
  Section section{"Build Times"};
  addTable(section,
           tableOf(columns, modules, options.maxRows,
                   [&](const Module* module) {
                     Row row{{placeOf(locate(*module), options.links)}};
                     for (const Metric metric : shown) {
                       row.push_back({formatMetric(metric, (*module)[metric])});
                     }
                     row.push_back(topCategoryOf(*module));
                     if (module->status == ModuleStatus::carried) row[0].emplace_back(" (carried)");
                     if (module->status == ModuleStatus::untraced) {
                       row[0].emplace_back(" (built plainly)");
                     }
                     if (module->status == ModuleStatus::failed) row[0].emplace_back(" (failed)");
                     row.resize(columns.size());
                     return row;
                   }),
           "modules");
  return section;
}

Section longestPathSection(const BuildPath& path, const Options& options, const Run* run) {
  // A path makes sense only whole, so it gets more rows than a ranking does.
  constexpr size_t kRowsOfAPath = 100;
  Section section{"Longest Build Path"};
  if (path.seconds == 0) return section;
  double elapsed = 0;
  addTable(section,
           tableOf({{"Module"}, {"Time", true}, {"Share", true}, {"Done at", true}}, path.steps,
                   std::max(options.maxRows, kRowsOfAPath),
                   [&](const PathStep& step) {
                     elapsed += step.seconds;
                     const Module* module =
                         run != nullptr ? findModule(*run, step.module) : nullptr;
                     return Row{{module != nullptr ? placeOf(locate(*module), options.links)
                                                   : code(step.module)},
                                {formatSeconds(step.seconds)},
                                {formatShare(step.seconds / path.seconds)},
                                {formatSeconds(elapsed)}};
                   }),
           "path");
  return section;
}

Section slowestDeclarationsSection(const Run& run, const Options& options) {
  const bool hasHeartbeats = contentsOf(run).heartbeats;
  std::vector<RankedDeclaration> ranked;
  size_t count = 0;
  double remainder = 0;
  double least = -1;  // To be worth keeping, which spares sorting half a million.
  for (const Module& module : run.modules) {
    count += module.declarations.size();
    remainder += remainderHeartbeats(module);
    for (const Declaration& declaration : module.declarations) {
      const double cost =
          (hasHeartbeats ? declaration.heartbeats : declaration.seconds).value_or(0);
      if (cost > least) ranked.push_back({cost, &module, &declaration});
    }
    if (ranked.size() / 2 <= options.maxRows) continue;
    sortDearestFirst(ranked, options.maxRows + 1);
    least = ranked[options.maxRows].cost;
    ranked.resize(options.maxRows);
  }
  sortDearestFirst(ranked, options.maxRows);
  std::vector<Column> columns{{"Declaration"}, {"Module"}, {"Time", true}};
  if (hasHeartbeats) columns.push_back({"Heartbeats", true});
  Section section{"Slowest Declarations"};
  Table table = tableOf(columns, ranked, options.maxRows, [&](const RankedDeclaration& entry) {
    Row row{{placeOf(locate(*entry.module, entry.declaration), options.links)},
            {code(entry.module->name)},
            secondsOf(*entry.declaration),
            {formatCount(entry.declaration->heartbeats)}};
    row.resize(columns.size());
    return row;
  });
  table.omittedRows = count - table.rows.size();
  addTable(section, std::move(table), "declarations");
  if (hasHeartbeats && !ranked.empty()) {
    section.blocks.emplace_back(Paragraph{
        {fmt::format("≈ marks a time estimated from heartbeats. {} heartbeats belong to no "
                     "declaration and no linter.",
                     formatCount(remainder))}});
  }
  return section;
}

Section benchmarksSection(const Run& run, const Evidence& evidence, const Options& options) {
  const auto middleOf = [](const std::vector<double>& seconds) {
    return Text{formatSeconds(seconds.empty() ? std::nullopt : std::optional(median(seconds)))};
  };
  Section section{"Benchmarks"};
  std::vector<Column> columns{{"Benchmark"}, {"Base", true}, {"Median", true}, {"Reported"}};
  if (evidence.base.empty()) columns.erase(columns.begin() + 1);
  addTable(section,
           tableOf(columns, run.benchmarks, options.maxRows, [&](const BenchmarkResult& benchmark) {
             std::string reported = benchmark.error;
             for (const auto& [name, value] : benchmark.metrics) {
               reported += fmt::format("{}{} {:.6g}", reported.empty() ? "" : ", ", name, value);
             }
             Row row{{code(benchmark.name)},
                     middleOf(baseSecondsOf(evidence, benchmark.name)),
                     middleOf(benchmark.seconds),
                     {reported}};
             if (evidence.base.empty()) row.erase(row.begin() + 1);
             return row;
           }));
  return section;
}

Section nearLimitSection(const std::vector<const Module*>& modules, const Options& options) {
  std::vector<RankedDeclaration> ranked;
  for (const Module* module : modules) {
    for (const Declaration& declaration : module->declarations) {
      const double share = limitShareOf(declaration);
      if (share > kWorryingLimitShare) ranked.push_back({share, module, &declaration});
    }
  }
  sortDearestFirst(ranked, options.maxRows);
  Section section{"Near the Heartbeat Limit"};
  addTable(section,
           tableOf({{"Declaration"}, {"Heartbeats", true}, {"Limit", true}, {"Used", true}}, ranked,
                   options.maxRows, [&](const RankedDeclaration& entry) {
                     return Row{{placeOf(locate(*entry.module, entry.declaration), options.links)},
                                {formatCount(entry.declaration->largestTaskHeartbeats)},
                                {formatCount(entry.declaration->maxHeartbeats)},
                                {formatShare(entry.cost)}};
                   }));
  return section;
}

}  // namespace benchwarmer::report
