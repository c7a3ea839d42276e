#include <fmt/format.h>

#include "analysis/support/text.hpp"
#include "runner/cli/commands.hpp"
#include "runner/cli/project_history.hpp"
#include "runner/cli/run_reference.hpp"
#include "runner/cli/views/project_runs.hpp"
#include "runner/experiments/declared_benchmarks.hpp"
#include "runner/measure/evidence.hpp"
#include "runner/measure/records.hpp"
#include "runner/project/build_cache.hpp"
#include "runner/project/lock.hpp"
#include "runner/system/progress.hpp"

namespace benchwarmer {
namespace {

struct RunOptions {
  std::vector<std::string> targets;
  bool full = false;
  std::string output;
  std::string configFile;
  std::string base;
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
                                          const Context& context) try {
  if (options.base.empty()) return nullptr;
  auto base = measureRevision(project, options.base, "base", {project}, context.offline);
  if (!options.full) adoptBuildProducts(base->project(), project);
  return base;
} catch (const std::runtime_error& error) {
  note(fmt::format("The base is not measured: {}", error.what()));
  return nullptr;
}

int measureAndReport(const RunOptions& options, const Context& context) {
  Project project = options.base.empty() ? findProject(options.configFile)
                                         : projectWithRevision(options.base, options.configFile);
  if (!options.targets.empty()) project.config.targets = options.targets;
  const fs::path output =
      options.output.empty() ? project.scratch() / "latest.tar.gz" : fs::absolute(options.output);
  const ProjectLock lock(project);
  // Found out now, not after the build.
  fs::create_directories(output.parent_path());
  if (fs::is_directory(output)) throw UsageError("--output names a folder: " + options.output);

  if (!options.restoreCache.empty()) {
    restoreBuildCache(project, options.restoreCache, splitDigests(options.cacheDigests));
  }
  const std::unique_ptr<MeasuredTree> base = measureBase(project, options, context);
  MeasuredTree head(project, options.full, context.offline);
  if (base) {
    gatherEvidence(*base, head);
  } else if (head.run.failure.empty()) {
    head.run.benchmarks = runDeclaredBenchmarks(project.config.benchmarks, project.directory).head;
  }
  traceSlowest(head, options.traceSlowest);
  if (!options.saveCache.empty()) head.run.cacheDigest = saveBuildCache(project, options.saveCache);
  head.writeArtifactTo(output);
  note(fmt::format("Stored as run {}, with its artifact at {}", storeProjectRun(context, head),
                   fs::proximate(output).string()));

  if (base) {
    printComparison(compareRuns(base->run, head.run, head.evidence, thresholdsOf(project.config)),
                    context);
  } else {
    printRun(head, context);
  }
  return head.run.failure.empty() ? kExitDone : kExitFailed;
}

}  // namespace

void addRunCommand(CommandLine& program) {
  auto options = std::make_shared<RunOptions>();
  program
      .command("run", "Measure this Lake project: what changed is built, the rest carried over",
               {"run", "run MyLibrary --full --output run.tar.gz", "run --base main"})
      .arguments("TARGET", options->targets, "Lake targets; by default, the project's own defaults")
      .flag("--full", options->full, "Build and measure every module again")
      .option("--output FILE", options->output, "Where to write the artifact, a .tar.gz")
      .option("--base REV", options->base, "Compare the working tree with this revision")
      .option("--trace-slowest N", options->traceSlowest,
              "Trace the slowest modules, to give their declarations measured seconds")
      .option("--config FILE", options->configFile, "Use this in place of benchwarmer.toml")
      .option("--save-cache FILE", options->saveCache, "Afterwards, pack the build into this file")
      .option("--restore-cache FILE", options->restoreCache, "Start from the build in this file")
      .option("--cache-digest HEX,...", options->cacheDigests,
              "Restore the cache only if it has one of these SHA-256 digests")
      .action([options](const Context& context) { return measureAndReport(*options, context); });
}

}  // namespace benchwarmer
