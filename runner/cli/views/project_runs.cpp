#include "runner/cli/views/project_runs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "analysis/conversation/replies.hpp"
#include "analysis/report/reports.hpp"
#include "analysis/report/units.hpp"
#include "runner/system/progress.hpp"

namespace benchwarmer {
namespace {

void suggestTrace(const Location& where) {
  if (where.path.empty()) return;
  const std::string only =
      where.declaration.empty() ? "" : " --declaration " + shellWords({where.declaration});
  suggestNext("trace " + shellWords({where.path}) + only, "see which tactic is slow");
}

report::Document comparisonDocument(const Comparison& comparison) {
  return report::describeComparison(
      comparison, {.headLabel = "Head", .maxRows = 10, .fixCommand = "benchwarmer fix"});
}

}  // namespace

void printRun(const Artifact& artifact, const GlobalOptions& global, size_t rows) {
  if (global.json) {
    printText(report::runToJson(artifact));
  } else {
    printDocument(report::describeRun(artifact, {.maxRows = rows}));
  }
}

void printComparison(const Comparison& comparison, const GlobalOptions& global) {
  if (global.json) return printText(report::comparisonToJson(comparison));
  report::Document document = comparisonDocument(comparison);
  if (!printsMarkdown()) {
    // A terminal cannot fold, so the verdict goes last, where the eye lands.
    document.sections[0].title = std::exchange(document.title, "");
    std::ranges::stable_sort(document.sections, std::greater(), &report::Section::folded);
  }
  printDocument(document);
}

void printPart(const Part& part, const std::string& file, const GlobalOptions& global) {
  const size_t measured =
      part.run.modules.size() -
      std::ranges::count(part.run.modules, ModuleStatus::carried, &Module::status);
  if (global.json) {
    return printText(resultJson("part", [&](json::Writer& out) {
      out.field("shard", part.shard.number).field("shards", part.shard.count).field("file", file);
      out.field("measured_modules", measured).field("modules_in_run", part.wholeRun.size());
    }));
  }
  printText(fmt::format("Shard {} of {} measured {} of the run's {}. Its part is at {}",
                        part.shard.number, part.shard.count, measured,
                        report::counted(part.wholeRun.size(), "module"), file));
  suggestNext("merge PART... --output FILE", "join it with the other parts");
}

void suggestTraceOfSlowest(const Run& run) {
  if (run.modules.empty() || !run.failure.empty()) return;
  const auto sourceSeconds = [](const Module& module) {
    return module.path.empty() ? 0 : module.wallSeconds.value_or(0);
  };
  suggestTrace({.path = std::ranges::max_element(run.modules, {}, sourceSeconds)->path});
}

bool concludeComparison(const Comparison& comparison, const VerdictOptions& options) {
  const Gate& gate = options.gate;
  const std::string reason = gate.isSet() ? whyGateFails(comparison, gate) : "";
  if (!options.summaryFile.empty()) {
    appendSummary(options.summaryFile, report::toMarkdown(comparisonDocument(comparison)) +
                                           replies::gateResult(gate, reason));
  }
  if (!reason.empty()) note("\nThe gate failed. " + reason);
  if (comparison.regressions.empty()) {
    suggestNext("graph", "see what else holds up the build");
  } else {
    suggestTrace(comparison.regressions[0].where);
  }
  return reason.empty();
}

}  // namespace benchwarmer
