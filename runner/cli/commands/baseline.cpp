#include <set>

#include "analysis/report/tables.hpp"
#include "analysis/support/error.hpp"
#include "runner/cli/commands.hpp"
#include "runner/cli/history_access.hpp"
#include "runner/cli/views/figures.hpp"

namespace benchwarmer {
namespace {

struct BaselineOptions {
  std::string suite;
  std::string pin;
  std::string note;
};

struct ListedPin : Pin {
  bool current = false;
};

std::vector<ListedPin> listPins(History& history, const std::optional<Suite>& only) {
  std::set<std::string> suites;
  std::set<std::string> inForce;
  std::vector<ListedPin> listed;
  for (const Pin& pin : history.pins(only)) {
    if (suites.insert(pin.suite).second) {
      for (const MeasuredConfiguration& measurement :
           history.baseline(requireSuite(history, pin.suite))) {
        inForce.insert(toString(measurement.id));
      }
    }
    // The newest pin that covers a measurement is the one that holds it.
    ListedPin& entry = listed.emplace_back(ListedPin{pin});
    for (const MeasuredConfiguration& measurement :
         requireRun(history, toString(pin.id)).measurements) {
      if (inForce.erase(toString(measurement.id)) > 0) entry.current = true;
    }
  }
  return listed;
}

void printPins(const std::vector<ListedPin>& pins, const GlobalOptions& global) {
  if (global.json) {
    printText(resultJson("baseline", [&](json::Writer& out) {
      out.objects("baselines", pins, [&](const ListedPin& pin) {
        out.field("suite", pin.suite).field("run", toString(pin.id)).field("current", pin.current);
        out.field("pinned_at", formatTimestamp(pin.pinnedAt)).field("note", pin.note);
      });
    }));
    return;
  }
  const report::Table table =
      report::tableOf({{"Suite"}, {"Run"}, {"Pinned (UTC)"}, {"Status"}, {"Note"}}, pins, kAllRows,
                      [](const ListedPin& pin) -> report::Row {
                        return {{report::code(pin.suite)},
                                {toString(pin.id)},
                                {formatMoment(pin.pinnedAt)},
                                {pin.current ? "current" : "replaced"},
                                {pin.note}};
                      });
  printDocument({pins.empty() ? "No baseline is pinned." : "Baselines",
                 {{.blocks = {withoutEmptyColumns(table)}}}});
}

int baseline(const BaselineOptions& options, const GlobalOptions& global) {
  if (options.pin.empty() && !options.note.empty()) throw UsageError("--note goes with --pin");
  const std::unique_ptr<History> history = openHistory(global);
  std::optional<Suite> suite;
  if (!options.suite.empty()) suite = requireSuite(*history, options.suite);
  if (!options.pin.empty()) {
    const HistoryRun run = requireRunOrSuite(*history, options.pin);
    if (suite && suite->name != run.suite) {
      throw InputError(options.pin + " is a run of '" + run.suite + "', not of that suite");
    }
    history->pin(parseHistoryId(options.pin).value_or(HistoryId{run.id}), options.note);
    suite = requireSuite(*history, run.suite);
  }
  const std::vector<ListedPin> pins = listPins(*history, suite);
  printPins(pins, global);
  if (pins.empty()) {
    suggestNext("show", "find a run to pin");
  } else {
    suggestNext(shellWords({"compare", pins.front().suite, "--baseline"}), "judge a later run");
  }
  return kExitDone;
}

}  // namespace

void addBaselineCommand(CommandLine& program) {
  const auto options = std::make_shared<BaselineOptions>();
  program
      .command("baseline", "Pin the run that later ones are judged against, or list the pins",
               {"baseline --pin 12 --note 'before the rewrite'", "baseline sort"})
      .optionalArgument("SUITE", options->suite, "List only this suite's pins")
      .option("--pin RUN", options->pin, "A run, one measurement, or a suite for its latest run")
      .option("--note TEXT", options->note, "Why this one")
      .action([options](const GlobalOptions& global) { return baseline(*options, global); });
}

}  // namespace benchwarmer
