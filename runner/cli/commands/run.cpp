#include <fmt/format.h>

#include "analysis/report/reports.hpp"
#include "analysis/support/text.hpp"
#include "config/rules.hpp"
#include "runner/cli/commands.hpp"
#include "runner/cli/project_history.hpp"
#include "runner/cli/run_reference.hpp"
#include "runner/cli/views/project_runs.hpp"
#include "runner/experiments/declared_benchmarks.hpp"
#include "runner/measure/evidence.hpp"
#include "runner/project/build_cache.hpp"
#include "runner/project/lock.hpp"
#include "runner/system/progress.hpp"

namespace benchwarmer {
namespace {

struct RunOptions {
  ProjectOptions project;
  bool full = false;
  std::string output;
  std::string base;
  VerdictOptions verdict;
  int traceSlowest = 0;
  std::string saveCache;
  std::string restoreCache;
  std::string cacheDigests;
};

std::vector<std::string> splitDigests(std::string_view list) {
  std::vector<std::string> digests;
  for (const std::string_view digest : split(list, ',')) {
    if (!trim(digest).empty()) digests.push_back(toLower(trim(digest)));
  }
  return digests;
}

// The head is worth measuring even where the base cannot be, as when a PR adds the project.
std::unique_ptr<MeasuredTree> measureBase(const Project& project, const RunOptions& options,
                                          const GlobalOptions& global) try {
  if (options.base.empty()) return nullptr;
  return measureBaseOf(project, options.base, options.full, global.offline);
} catch (const std::runtime_error& error) {
  note(fmt::format("The base is not measured: {}", error.what()));
  return nullptr;
}

// Both return false if the gate fails.
bool reportAgainst(const Run& base, const MeasuredTree& head, const VerdictOptions& options,
                   const GlobalOptions& global) {
  const Comparison comparison =
      compareRuns(base, head.run, head.evidence, thresholdsOf(head.project().config));
  printComparison(comparison, global);
  return concludeComparison(comparison, options);
}

bool reportAlone(const Artifact& head, const VerdictOptions& options, const GlobalOptions& global) {
  printRun(head, global);
  if (!options.summaryFile.empty()) {
    appendSummary(options.summaryFile, report::toMarkdown(report::describeRun(head)));
  }
  if (options.gate.isSet()) note("\nThe gate failed. The base could not be measured.");
  suggestTraceOfSlowest(head.run);
  return !options.gate.isSet();
}

int measureAndReport(const RunOptions& options, const GlobalOptions& global) {
  if (options.verdict.gate.isSet() && options.base.empty()) {
    throw UsageError("a gate needs something to compare with: add --base REV");
  }
  const Project project = options.base.empty() ? findProject(options.project)
                                               : projectWithRevision(options.base, options.project);
  const fs::path output =
      options.output.empty() ? project.scratch() / "latest.tar.gz" : fs::absolute(options.output);
  const ProjectLock lock(project);
  // Found out now, not after the build.
  fs::create_directories(output.parent_path());
  if (fs::is_directory(output)) throw UsageError("--output names a folder: " + options.output);

  if (!options.restoreCache.empty()) {
    restoreBuildCache(project, options.restoreCache, splitDigests(options.cacheDigests));
  }
  const std::unique_ptr<MeasuredTree> base = measureBase(project, options, global);
  MeasuredTree head(project, options.full, global.offline);
  if (base) {
    gatherEvidence(*base, head);
  } else if (head.run.failure.empty()) {
    head.run.benchmarks = runDeclaredBenchmarks(project.config.benchmarks, project.directory).head;
  }
  traceSlowest(head, options.traceSlowest);
  if (!options.saveCache.empty()) head.run.cacheDigest = saveBuildCache(project, options.saveCache);
  head.writeArtifactTo(output);
  storeProjectRun(global, head, output);

  const bool passed = base ? reportAgainst(base->run, head, options.verdict, global)
                           : reportAlone(head, options.verdict, global);
  if (!passed) return kExitGateFailed;
  return head.run.failure.empty() ? kExitDone : kExitFailed;
}

}  // namespace

void addRunCommand(CommandLine& program) {
  auto options = std::make_shared<RunOptions>();
  program
      .command("run", "Measure this Lake project: what changed is built, the rest carried over",
               {"run", "run MyLibrary --full --output run.tar.gz",
                "run --base main --fail-if-regression 5%"})
      .project(options->project)
      .flag("--full", options->full, "Build and measure every module again")
      .option("--output FILE", options->output, "Where to write the artifact, a .tar.gz")
      .option("--base REV", options->base, "Compare the working tree with this revision")
      .verdict(options->verdict)
      .option("--trace-slowest N", options->traceSlowest,
              "Trace the slowest modules, to give their declarations measured seconds")
      .option("--save-cache FILE", options->saveCache, "Afterwards, pack the build into this file")
      .option("--restore-cache FILE", options->restoreCache, "Start from the build in this file")
      .option("--cache-digest HEX,...", options->cacheDigests,
              "Restore the cache only if it has one of these SHA-256 digests")
      .action(
          [options](const GlobalOptions& global) { return measureAndReport(*options, global); });
}

}  // namespace benchwarmer
