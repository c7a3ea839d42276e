#include <algorithm>

#include "analysis/report/tables.hpp"
#include "runner/cli/commands.hpp"
#include "runner/cli/history_access.hpp"
#include "runner/cli/views/figures.hpp"

namespace benchwarmer {
namespace {

void printSuitesAsJson(const std::vector<SuiteOverview>& suites) {
  printText(resultJson("list", [&](json::Writer& out) {
    out.objects("suites", suites, [&](const SuiteOverview& overview) {
      out.field("name", overview.suite.name).field("kind", nameOf(overview.suite.kind));
      out.field("runs", overview.runs).field("configurations", overview.configurations);
      out.field("latest_run", toString({overview.latestRun}));
      out.field("latest_at", formatTimestamp(overview.latestAt));
    });
  }));
}

report::Row suiteRow(const SuiteOverview& overview) {
  return {{report::code(overview.suite.name)},  {std::string(nameOf(overview.suite.kind))},
          {std::to_string(overview.runs)},      {std::to_string(overview.configurations)},
          {std::to_string(overview.latestRun)}, {formatMoment(overview.latestAt)}};
}

int listSuites(const GlobalOptions& global) {
  const std::unique_ptr<History> history = openHistoryIfAny(global);
  const std::vector<SuiteOverview> suites =
      history ? history->suites() : std::vector<SuiteOverview>();
  if (global.json) {
    printSuitesAsJson(suites);
  } else if (suites.empty()) {
    printText("The history is empty.");
  } else {
    const std::vector<report::Column> columns{
        {"Suite"}, {"Kind"}, {"Runs", true}, {"Configurations", true}, {"Latest", true}, {"UTC"}};
    printDocument({"Suites", {{.blocks = {report::tableOf(columns, suites, kAllRows, suiteRow)}}}});
  }
  if (suites.empty()) {
    suggestNext("sweep --help", "measure any command");
  } else {
    const auto latest = std::ranges::max_element(suites, {}, &SuiteOverview::latestRun);
    suggestNext(shellWords({"show", latest->suite.name}), "see a suite's runs");
  }
  return kExitDone;
}

}  // namespace

void addListCommand(CommandLine& program) {
  program.command("list", "List the suites in the history", {"list", "list --database nightly.db"})
      .action(listSuites);
}

}  // namespace benchwarmer
