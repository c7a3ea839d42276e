#include <fmt/format.h>

#include <algorithm>

#include "analysis/report/tables.hpp"
#include "analysis/report/units.hpp"
#include "runner/cli/commands.hpp"
#include "runner/cli/history_access.hpp"
#include "runner/cli/views/figures.hpp"
#include "runner/cli/views/measurements.hpp"

namespace benchwarmer {
namespace {

struct ShowOptions {
  std::vector<std::string> references;
  int limit = 10;
};

report::Row historyRunRow(const HistoryRun& run) {
  const MeasuredConfiguration& first = run.measurements.front();
  const bool single = run.measurements.size() == 1 || run.kind == SuiteKind::project;
  const bool failed = std::ranges::any_of(
      run.measurements, [](const MeasuredConfiguration& each) { return !each.error.empty(); });
  const char* noun = run.kind == SuiteKind::files ? "module" : "configuration";
  return {{std::to_string(run.id)},
          {report::code(run.suite)},
          {formatMoment(run.startedAt)},
          {formatRevision(run.environment)},
          {single ? labelOf(first) : report::counted(run.measurements.size(), noun)},
          {single && first.error.empty() ? formatMedian(findSeries(first, "")) : ""},
          {{failed ? "failed" : "", report::Span::Style::worse}}};
}

report::Document describeLatestRuns(const std::vector<HistoryRun>& runs) {
  const std::vector<report::Column> columns{{"Run", true}, {"Suite"},        {"UTC"},   {"Git"},
                                            {"Measured"},  {"Median", true}, {"Status"}};
  const report::Table table = report::tableOf(columns, runs, kAllRows, historyRunRow);
  return {runs.empty() ? "The history is empty." : "Latest runs",
          {{.blocks = {withoutEmptyColumns(table)}}}};
}

report::Document describeInFull(const HistoryRun& run) {
  report::Document document = describeHistoryRun(run);
  const Series* main = findSeries(run.measurements.front(), "");
  if (run.measurements.size() == 1 && main != nullptr && main->samples.size() > 1) {
    report::Text samples;
    for (const double sample : main->samples) {
      samples.emplace_back((samples.empty() ? "  " : ", ") + formatValue(sample, main->unit));
    }
    document.sections.push_back(
        {.title = "Samples of " + main->metric, .blocks = {report::Paragraph{samples}}});
  }
  document.sections.push_back(environmentSection(run.environment));
  return document;
}

// Adds the runs that `reference` stands for, or the latest of all if it is empty.
void gatherRuns(History& history, const std::string& reference, int limit,
                std::vector<HistoryRun>& runs, std::vector<report::Document>* pages) {
  if (parseHistoryId(reference)) {
    runs.push_back(requireRun(history, reference));
    if (pages != nullptr) pages->push_back(describeInFull(runs.back()));
    return;
  }
  std::optional<Suite> suite;
  if (!reference.empty()) suite = requireSuite(history, reference);
  const std::vector<HistoryRun> latest = history.latestRuns(suite, limit);
  runs.insert(runs.end(), latest.begin(), latest.end());
  if (pages == nullptr) return;
  pages->push_back(describeLatestRuns(latest));
  if (suite) pages->push_back(describeHistoryRun(latest.front()));
}

int show(ShowOptions options, const GlobalOptions& global) {
  const std::unique_ptr<History> history = openHistory(global);
  if (options.references.empty()) options.references.emplace_back();
  std::vector<HistoryRun> runs;
  std::vector<report::Document> pages;
  for (const std::string& reference : options.references) {
    gatherRuns(*history, reference, options.limit, runs, global.json ? nullptr : &pages);
  }
  if (global.json) {
    printText(resultJson("show", [&](json::Writer& out) {
      out.objects("runs", runs, [&](const HistoryRun& run) { writeHistoryRunFields(out, run); });
    }));
  }
  for (const report::Document& page : pages) {
    if (&page != pages.data()) printText("");
    printDocument(page);
  }
  if (runs.empty()) return kExitDone;
  if (runs.front().kind == SuiteKind::project || runs.front().kind == SuiteKind::files) {
    suggestNext(fmt::format("report {}", runs.front().id), "see its modules and declarations");
  } else {
    suggestNext(shellWords({"trend", runs.front().suite}), "see how the suite has moved");
  }
  return kExitDone;
}

}  // namespace

void addShowCommand(CommandLine& program) {
  const auto options = std::make_shared<ShowOptions>();
  program
      .command("show", "Show stored runs: the latest, a suite's, or those named",
               {"show --limit 5", "show sort", "show 12 2.3"})
      .arguments("WHAT", options->references,
                 "A suite, a run such as 12, or one of its measurements such as 12.3")
      .option("--limit N", options->limit, "How many of the latest runs", 1)
      .action([options](const GlobalOptions& global) { return show(*options, global); });
}

}  // namespace benchwarmer
