#include "analysis/lean/source.hpp"
#include "analysis/lean/trace_tree.hpp"
#include "analysis/report/trace_report.hpp"
#include "runner/cli/commands.hpp"
#include "runner/measure/deep_trace.hpp"
#include "runner/project/lock.hpp"
#include "runner/system/progress.hpp"

namespace benchwarmer {
namespace {

struct TraceOptions {
  std::string file;
  std::string declaration;
  bool heartbeats = false;
  int threshold = 0;
  std::string firefoxFile;
  std::string perfettoFile;
};

int traceFile(const TraceOptions& options, const GlobalOptions& global) {
  const Project project = findProject();
  const ProjectLock lock(project);
  const Workspace workspace = prepareWorkspace(project, global.offline, Reach::anyFile);
  const std::optional<fs::path> ofModule = findSource(workspace.sourceFolders, options.file);
  const fs::path source = ofModule ? *ofModule : locateSource(project, options.file);
  const TemporaryDirectory captures;
  showProgress("Building what the file imports");
  const LeanCall call = captureLeanCall(workspace, source, captures.path());

  const Clock clock = options.heartbeats ? Clock::heartbeats : Clock::seconds;
  std::optional<double> threshold;
  if (options.threshold > 0) threshold = options.threshold / (options.heartbeats ? 1.0 : 1000.0);
  showProgress("Tracing " + options.file);
  const int lastLine =
      options.declaration.empty() ? 0 : lean::lastLineFor(readFile(source), options.declaration);
  const TracedFile traced =
      traceDeeply(call, {.clock = clock, .lastLine = lastLine, .threshold = threshold});
  if (traced.depth != TraceDepth::steps && !threshold) {
    note(
        "Our plugin does not work on this file with this Lean, so there are no lines or "
        "constants.");
  }
  const report::TraceView view{.file = options.file,
                               .clock = clock,
                               .tree = lean::buildTraceTree(traced.profile, traced.breakdowns,
                                                            options.declaration, threshold),
                               .categorySeconds = traced.categorySeconds,
                               .usage = traced.usage};

  if (!options.firefoxFile.empty()) writeFile(options.firefoxFile, traced.firefoxProfile);
  if (!options.perfettoFile.empty()) writeFile(options.perfettoFile, report::toChromeTrace(view));
  if (global.json) {
    printText(report::traceToJson(view));
  } else {
    printDocument(report::describeTrace(view));
  }
  suggestNext("run --base HEAD", "see what an edit to it gains");
  return kExitDone;
}

}  // namespace

void addTraceCommand(CommandLine& program) {
  auto options = std::make_shared<TraceOptions>();
  program
      .command(
          "trace", "Show where one file's time or heartbeats go, by line and by constant",
          {"trace MyLibrary/Slow.lean", "trace MyLibrary.Slow --declaration mul_spec --heartbeats",
           "trace MyLibrary/Slow.lean --firefox profile.json"})
      .argument("FILE", options->file, "A Lean source file of this project, or a module's name")
      .option("--declaration NAME", options->declaration,
              "Only this one, and stop after it; its namespace may be left out")
      .flag("--heartbeats", options->heartbeats, "Count heartbeats, which repeat, in place of time")
      .option("--threshold N", options->threshold,
              "Show all steps over N milliseconds or heartbeats, Lean's inner ones too. By "
              "default, tactics over 2% of the whole")
      .option("--firefox FILE", options->firefoxFile, "Save the trace for Firefox Profiler")
      .option("--perfetto FILE", options->perfettoFile, "Save the tree for Perfetto")
      .action([options](const GlobalOptions& global) { return traceFile(*options, global); });
}

}  // namespace benchwarmer
