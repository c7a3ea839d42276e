#include "runner/cli/views/project_runs.hpp"

#include <algorithm>
#include <utility>

#include "analysis/report/reports.hpp"

namespace benchwarmer {
namespace {

void suggestTrace(const Location& where) {
  if (where.path.empty()) return;
  const std::string only =
      where.declaration.empty() ? "" : " --declaration " + shellWords({where.declaration});
  suggestNext("trace " + shellWords({where.path}) + only, "see which tactic is slow");
}

report::Document comparisonDocument(const Comparison& comparison) {
  return report::describeComparison(comparison, {.headLabel = "Head", .maxRows = 10});
}

}  // namespace

void printRun(const Artifact& artifact, const Context& context, bool markdown, size_t rows) {
  const Run& run = artifact.run;
  if (context.json) {
    printText(report::runToJson(artifact));
  } else if (const report::Document document = report::describeRun(artifact, {.maxRows = rows});
             markdown) {
    printText(report::toMarkdown(document));
  } else {
    printDocument(document);
  }
  if (run.modules.empty() || !run.failure.empty()) return;
  suggestTrace({.path = std::ranges::max_element(run.modules, {}, &Module::wallSeconds)->path});
}

std::string comparisonMarkdown(const Comparison& comparison) {
  return report::toMarkdown(comparisonDocument(comparison));
}

void printComparison(const Comparison& comparison, const Context& context, bool markdown) {
  if (context.json) {
    printText(report::comparisonToJson(comparison));
  } else if (markdown) {
    printText(comparisonMarkdown(comparison));
  } else {
    // A terminal cannot fold, so the verdict goes last, where the eye lands.
    report::Document document = comparisonDocument(comparison);
    document.sections[0].title = std::exchange(document.title, "");
    std::ranges::stable_sort(document.sections, std::greater(), &report::Section::folded);
    printDocument(document);
  }
  if (comparison.regressions.empty()) {
    suggestNext("graph", "see what else holds up the build");
  } else {
    suggestTrace(comparison.regressions[0].where);
  }
}

}  // namespace benchwarmer
