#include <fmt/format.h>

#include <set>

#include "analysis/formats/part_files.hpp"
#include "analysis/report/reports.hpp"
#include "analysis/sharing/first_look_report.hpp"
#include "analysis/support/error.hpp"
#include "analysis/support/text.hpp"
#include "config/rules.hpp"
#include "runner/ahead/measure_part.hpp"
#include "runner/ahead/take_first_look.hpp"
#include "runner/cli/commands.hpp"
#include "runner/cli/project_history.hpp"
#include "runner/cli/run_reference.hpp"
#include "runner/cli/views/project_runs.hpp"
#include "runner/experiments/declared_benchmarks.hpp"
#include "runner/fix/imports.hpp"
#include "runner/measure/evidence.hpp"
#include "runner/project/build_cache.hpp"
#include "runner/project/lock.hpp"
#include "runner/system/progress.hpp"
#include "storage/archive/artifact.hpp"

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
  bool advise = false;
  bool reach = false;
  bool firstLook = false;
  std::string shard;
  std::vector<std::string> again;
};

// The head is worth measuring even where the base cannot be, as when a PR adds the project.
std::unique_ptr<MeasuredTree> measureBase(const Project& project, const RunOptions& options,
                                          const GlobalOptions& global) try {
  if (options.base.empty()) return nullptr;
  return measureBaseOf(project, options.base, options.full, global.offline);
} catch (const std::runtime_error& error) {
  note(fmt::format("The base is not measured: {}", error.what()));
  return nullptr;
}

// Someone who names a file for the run, or sets a budget for the total, needs all of the project.
bool maySpareModules(const RunOptions& options) {
  return options.reach || (options.output.empty() && !options.base.empty() && !options.full &&
                           options.saveCache.empty() && !options.verdict.gate.budget);
}

MeasuredChange measureSides(const Project& project, const RunOptions& options,
                            const GlobalOptions& global) {
  if (maySpareModules(options)) {
    try {
      return measureReachOf(project, options.base, global.offline);
    } catch (const std::runtime_error& error) {
      // Measuring them one by one tells which side it is.
      detail(error.what());
    }
  }
  return {measureBase(project, options, global), nullptr};
}

void showFirstLookMeanwhile(const Project& project, const Run& base,
                            const GlobalOptions& global) try {
  const FirstLook look = takeFirstLook(project, global.offline);
  if (!report::hasFirstLook(base, look)) return;
  note(report::toTerminal(report::describeFirstLook(base, look, thresholdsOf(project.config)),
                          false));
} catch (const std::runtime_error& error) {
  detail(fmt::format("There is no first look: {}", error.what()));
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

int measureWhole(const Project& project, const fs::path& output, const RunOptions& options,
                 const GlobalOptions& global) {
  auto [base, head] = measureSides(project, options, global);
  if (!head) {
    if (base && !options.full && showsOnTerminal() && firstLookPays(project, base->run)) {
      showFirstLookMeanwhile(project, base->run, global);
    }
    head = std::make_unique<MeasuredTree>(project, options.full, global.offline);
  }
  if (base) {
    gatherEvidence(*base, *head);
  } else if (head->run.failure.empty()) {
    head->run.benchmarks = runDeclaredBenchmarks(project.config.benchmarks, project.directory).head;
  }
  traceSlowest(*head, options.traceSlowest);
  if (options.advise && head->run.failure.empty()) {
    head->run.advice = fix::adviseOnImports(head->workspace(), head->run);
  }
  if (!options.saveCache.empty()) {
    head->run.cacheDigest = saveBuildCache(project, options.saveCache);
  }
  if (base && (options.reach || head->run.modulesLeftOut > 0)) {
    head->profiles.push_back(toArtifactFiles(base->run, {}, kOwnBaseFile).front());
  }
  head->writeArtifactTo(output);
  storeProjectRun(global, *head, output);

  const bool passed = base ? reportAgainst(base->run, *head, options.verdict, global)
                           : reportAlone(*head, options.verdict, global);
  if (!passed) return kExitGateFailed;
  return head->run.failure.empty() ? kExitDone : kExitFailed;
}

int measureFirstLook(const Project& project, const RunOptions& options,
                     const GlobalOptions& global) {
  const auto base = measureBaseOf(project, options.base, false, global.offline);
  const FirstLook look = takeFirstLook(project, global.offline);
  if (!options.output.empty()) writeArtifact(options.output, toFirstLookFiles(look));
  if (!report::hasFirstLook(base->run, look)) {
    // An edited module may fail only because it met another's old products.
    note("There is no first look, as something did not build. Leave out --first-look to see what.");
    return kExitFailed;
  }
  if (global.json) {
    printText(report::firstLookToJson(base->run, look));
  } else {
    printDocument(report::describeFirstLook(base->run, look, thresholdsOf(project.config)));
  }
  return kExitDone;
}

int measureShard(const Project& project, const RunOptions& options, const GlobalOptions& global) {
  PartRequest request{.shard = parseShard(options.shard),
                      .full = options.full,
                      .offline = global.offline,
                      .traceSlowest = options.traceSlowest,
                      .advise = options.advise};
  std::set<std::string> again;
  for (const std::string& list : options.again) {
    for (std::string& name : splitCommas(list)) again.insert(std::move(name));
  }
  request.again.assign(again.begin(), again.end());
  // Even a full measurement starts from the base's products.
  const std::unique_ptr<MeasuredTree> base = measureBase(project, {.base = options.base}, global);
  const Part part = measurePart(project, base.get(), request, options.output);
  if (part.wholeRun.empty() && !part.run.failure.empty()) {
    note(part.run.failure);
    return kExitFailed;
  }
  printPart(part, options.output, global);
  return kExitDone;
}

void checkOptions(const RunOptions& options) {
  const auto require = [](bool holds, const char* message) {
    if (!holds) throw UsageError(message);
  };
  const bool isShard = !options.shard.empty();
  require(!options.verdict.gate.isSet() || !options.base.empty(),
          "a gate needs something to compare with: add --base REV");
  require(isShard + options.firstLook + options.reach <= 1,
          "--shard, --first-look and --reach exclude each other");
  require(isShard || options.again.empty(), "--again goes with --shard K/N");
  require(!isShard || !options.output.empty(),
          "--shard needs a file for its part: add --output PART");
  require(!(options.firstLook || options.reach) || (!options.base.empty() && !options.full),
          "--first-look and --reach need --base REV, and cannot be --full");
  require(!(isShard || options.firstLook) ||
              (!options.verdict.gate.isSet() && options.verdict.summaryFile.empty()),
          "a part or a first look has no verdict, so it takes no gate and no --summary");
  require(!(isShard || options.firstLook || options.reach) || options.saveCache.empty(),
          "only a whole run can save the cache");
  require(!options.reach || !options.verdict.gate.budget,
          "--fail-if-total needs the whole project's total, so it cannot go with --reach");
  try {
    if (isShard) parseShard(options.shard);
  } catch (const InputError& error) {
    throw UsageError(error.what());
  }
}

int measureAndReport(const RunOptions& options, const GlobalOptions& global) {
  checkOptions(options);
  const Project project = options.base.empty() ? findProject(options.project)
                                               : projectWithRevision(options.base, options.project);
  const ProjectLock lock(project);
  const fs::path output =
      options.output.empty() ? project.scratch() / "latest.tar.gz" : fs::absolute(options.output);
  // Found out now, not after the build.
  fs::create_directories(output.parent_path());
  if (fs::is_directory(output)) throw UsageError("--output names a folder: " + options.output);
  if (!options.restoreCache.empty()) {
    restoreBuildCache(project, options.restoreCache, options.cacheDigests);
  }
  if (!options.shard.empty()) return measureShard(project, options, global);
  if (options.firstLook) return measureFirstLook(project, options, global);
  return measureWhole(project, output, options, global);
}

}  // namespace

void addRunCommand(CommandLine& program) {
  auto options = std::make_shared<RunOptions>();
  program
      .command("run", "Measure this Lake project: what changed is built, the rest carried over",
               {"run", "run MyLibrary --full --output run.tar.gz",
                "run --base main --fail-if-regression 5%",
                "run --base main --shard 2/8 --output 2.tar.gz"})
      .project(options->project)
      .flag("--full", options->full, "Build and measure every module again")
      .option("--output FILE", options->output, "Where to write the artifact, a .tar.gz")
      .option("--base REV", options->base, "Compare the working tree with this revision")
      .verdict(options->verdict)
      .flag("--reach", options->reach,
            "With --base and --output too, spare the modules that the change does not reach")
      .flag("--first-look", options->firstLook,
            "With --base, only estimate the change from the edited modules and a sample")
      .option("--shard K/N", options->shard, "Measure one of N shares, for `merge` to join")
      .option("--again MODULE,...", options->again,
              "For a further round of shards, as `merge` asks")
      .option("--trace-slowest N", options->traceSlowest,
              "Trace the slowest modules, to give their declarations measured seconds")
      .flag("--advise", options->advise, "Also work out how the longest path could be shortened")
      .option("--save-cache FILE", options->saveCache, "Afterwards, pack the build into this file")
      .option("--restore-cache FILE", options->restoreCache, "Start from the build in this file")
      .option("--cache-digest HEX,...", options->cacheDigests,
              "Restore the cache only if it has one of these SHA-256 digests")
      .action(
          [options](const GlobalOptions& global) { return measureAndReport(*options, global); });
}

}  // namespace benchwarmer
