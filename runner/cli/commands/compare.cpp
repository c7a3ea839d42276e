#include <fmt/format.h>

#include <algorithm>

#include "runner/cli/commands.hpp"
#include "runner/cli/commands/compare_measurements.hpp"
#include "runner/cli/files_runs.hpp"
#include "runner/cli/history_access.hpp"

namespace benchwarmer {
namespace {

int compareWithBaseline(History& history, CompareOptions options, const GlobalOptions& global) {
  const HistoryRun head = requireRunOrSuite(history, options.request.base);
  const std::vector<MeasuredConfiguration> base =
      requireBaseline(history, requireSuite(history, head.suite));
  const auto build =
      std::ranges::find(base, Configuration(), &MeasuredConfiguration::configuration);
  options.request.head = std::to_string(head.id);
  if (head.kind == SuiteKind::project && !options.wantsMeasurements() && build != base.end()) {
    options.request.base = std::to_string(build->id.run);
    return compareProjectRuns(options.request, global);
  }
  if (head.kind == SuiteKind::files && !options.wantsMeasurements()) {
    return compareProjectRuns(options.request, global, Artifact{runOfModules(history, base)});
  }
  return compareMeasurements(history,
                             fmt::format("Run {} of {} against its baseline", head.id, head.suite),
                             base, head.measurements, options, global);
}

int compare(const CompareOptions& options, const GlobalOptions& global) {
  const ProjectComparisonRequest& request = options.request;
  if (options.baseline) {
    if (!request.head.empty()) throw UsageError("--baseline takes one suite or run");
    return compareWithBaseline(*openHistory(global), options, global);
  }
  const std::optional<HistoryId> baseId = parseHistoryId(request.base);
  const std::optional<HistoryId> headId = parseHistoryId(request.head);
  const std::unique_ptr<History> history =
      headId || request.head.empty() ? openHistoryIfAny(global) : nullptr;
  const std::optional<Suite> suite = history ? history->findSuite(request.base) : std::nullopt;
  if (request.head.empty() && !suite && !(history && baseId)) {
    throw UsageError(fmt::format("'{}' is no suite, so give both BASE and HEAD", request.base));
  }
  if (request.head.empty() || suite) return rankSuite(*history, options, global);

  const auto base = history && baseId ? history->find(*baseId) : std::nullopt;
  const auto isBuild = [&](const HistoryRun& run) {
    if (run.kind == SuiteKind::files) return true;
    return run.kind == SuiteKind::project && run.measurements.front().configuration.empty();
  };
  if (base && (!isBuild(*base) || options.wantsMeasurements())) {
    return compareMeasurements(*history, request.head + " against " + request.base,
                               base->measurements, requireRun(*history, request.head).measurements,
                               options, global);
  }
  if (options.wantsMeasurements()) throw UsageError("--match and --metric are for stored runs");
  return compareProjectRuns(request, global);
}

}  // namespace

void addCompareCommand(CommandLine& program) {
  const auto options = std::make_shared<CompareOptions>();
  ProjectComparisonRequest& request = options->request;
  program
      .command("compare", "Compare two revisions, artifacts or runs, or rank a suite",
               {"compare main HEAD --fail-if-regression 5%", "compare main HEAD MyLibrary",
                "compare base.tar.gz head.tar.gz", "compare 12 15", "compare sort --match size",
                "compare sort --baseline"})
      .argument("BASE", request.base, "A git revision, an artifact file, a stored run or a suite")
      .optionalArgument("HEAD", request.head,
                        "The same; after a suite, the measurement to set the others against")
      .project(request.project)
      .verdict(request.verdict)
      .flag("--baseline", options->baseline, "Set a run, or a suite's latest, against its baseline")
      .option("--match NAME[=VALUE]", options->matches,
              "Only configurations with this value or, without one, that agree on it")
      .option("--metric NAME", options->criteria.metric, "A metric other than the main one")
      .flag("--higher-is-better", options->criteria.higherIsBetter, "For a rate or a score")
      .option("--tolerance ERROR", options->criteria.tolerance,
              "The relative error up to which result values agree")
      .action([options](const GlobalOptions& global) { return compare(*options, global); });
}

}  // namespace benchwarmer
