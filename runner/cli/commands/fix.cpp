#include <fmt/format.h>

#include <algorithm>
#include <chrono>

#include "analysis/fix/patch.hpp"
#include "analysis/fix/remedies_json.hpp"
#include "analysis/fix/remedies_report.hpp"
#include "analysis/report/units.hpp"
#include "runner/cli/commands.hpp"
#include "runner/cli/run_reference.hpp"
#include "runner/fix/remedies.hpp"
#include "runner/project/build_cache.hpp"
#include "runner/project/lock.hpp"
#include "runner/system/progress.hpp"
#include "runner/system/timings.hpp"

namespace benchwarmer {
namespace {

struct FixOptions {
  std::vector<std::string> names;
  ProjectOptions project;
  std::string base;
  bool apply = false;
  int budgetSeconds = 600;
  std::string output;
  std::string summaryFile;
  std::string restoreCache;
  std::string cacheDigests;
};

// Found out now, not after the build.
Project checkedProjectFor(const FixOptions& options) {
  Project project = options.base.empty() ? findProject(options.project)
                                         : projectWithRevision(options.base, options.project);
  for (const std::string& name : options.names) {
    if (name.ends_with(".lean")) locateSource(project, name);
  }
  if (fs::is_directory(options.output)) {
    throw UsageError("--output names a folder: " + options.output);
  }
  return project;
}

// Without its base, a head can still be made cheaper.
std::unique_ptr<MeasuredTree> measureBaseToFix(const Project& project, const std::string& revision,
                                               bool offline) try {
  return revision.empty() ? nullptr : measureBaseOf(project, revision, false, offline);
} catch (const std::runtime_error& error) {
  note(fmt::format("The base is not measured: {}", error.what()));
  return nullptr;
}

std::string describeBrokenBuild(const Run& run) {
  const auto failed = std::ranges::find(run.modules, ModuleStatus::failed, &Module::status);
  return failed == run.modules.end() ? run.failure : run.failure + "\n" + failed->error;
}

void printRemedies(const fix::Remedies& remedies, const FixOptions& options,
                   const GlobalOptions& global) {
  const report::Document document = fix::describeRemedies(remedies, {.maxRows = fix::kMaxEdits});
  appendSummary(options.summaryFile, report::toMarkdown(document));
  if (global.json) return printText(fix::toJson(remedies));
  printDocument(document);
  // `git apply` passes over what stands before a patch.
  if (!remedies.edits.empty() && !printsMarkdown()) printText("\n" + fix::toPatch(remedies.edits));
}

int fixProject(const FixOptions& options, const GlobalOptions& global) {
  const Project project = checkedProjectFor(options);
  const ProjectLock lock(project);
  const fs::path patch = project.scratch() / "fix.patch";
  fs::remove(patch);
  if (!options.restoreCache.empty()) {
    restoreBuildCache(project, options.restoreCache, options.cacheDigests);
  }
  const auto base = measureBaseToFix(project, options.base, global.offline);
  MeasuredTree head(project, false, global.offline);

  const auto started = std::chrono::steady_clock::now();
  fix::Remedies remedies{.commit = head.run.commit, .failure = describeBrokenBuild(head.run)};
  std::vector<fix::EditableFile> subjects;
  if (remedies.failure.empty()) {
    subjects = fix::chooseSubjects(project, head.run, options.names, options.base);
    try {
      remedies = fix::findRemedies(head, base.get(), subjects, options.budgetSeconds);
    } catch (const std::runtime_error& error) {
      remedies.failure = error.what();
    }
  }
  remedies.seconds = secondsSince(started);

  if (!options.output.empty()) {
    head.profiles.push_back({std::string(fix::kRemediesFile), fix::toJson(remedies)});
    head.writeArtifactTo(fs::absolute(options.output));
  }
  printRemedies(remedies, options, global);
  if (remedies.edits.empty()) return remedies.failure.empty() ? kExitDone : kExitFailed;
  writeFile(patch, fix::toPatch(remedies.edits));
  if (options.apply) {
    fix::applyRemedies(project, subjects, remedies);
    note(fmt::format("\nMade {}.", report::counted(remedies.edits.size(), "edit")));
  } else {
    note(fmt::format("\nNo file was edited. To make these edits: {}",
                     shellWords({"git", "-C", project.repository, "apply", patch})));
  }
  return kExitDone;
}

}  // namespace

void addFixCommand(CommandLine& program) {
  auto options = std::make_shared<FixOptions>();
  program
      .command("fix", "Find edits to imports, proofs and limits that make the build cheaper",
               {"fix", "fix MyLibrary/Slow.lean --apply", "fix mul_spec", "fix --base main"})
      .arguments("NAME", options->names,
                 "Files, modules or declarations to work on; by default, the whole project")
      .flag("--apply", options->apply, "Make the edits, in place of only printing them")
      .option("--budget SECONDS", options->budgetSeconds,
              "Try tactics for this long. Building what was found comes on top")
      .option("--base REV", options->base,
              "Work on the files that differ from this revision, and offer its proofs")
      .option("--target TARGET", options->project.targets,
              "A Lake target to build and check; repeatable. By default, the project's own")
      .option("--config FILE", options->project.configFile, "Use this in place of benchwarmer.toml")
      .option("--output FILE", options->output, "Also write the run and the edits to this .tar.gz")
      .option("--summary FILE", options->summaryFile, "Also append the markdown to this file")
      .option("--restore-cache FILE", options->restoreCache, "Start from the build in this file")
      .option("--cache-digest HEX,...", options->cacheDigests,
              "Restore the cache only if it has one of these SHA-256 digests")
      .action([options](const GlobalOptions& global) { return fixProject(*options, global); });
}

}  // namespace benchwarmer
