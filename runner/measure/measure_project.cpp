#include "runner/measure/measure_project.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "analysis/model/normalise.hpp"
#include "analysis/report/units.hpp"
#include "analysis/support/text.hpp"
#include "runner/measure/compiler_steps.hpp"
#include "runner/measure/helpers.hpp"
#include "runner/measure/lean_wrapper.hpp"
#include "runner/measure/records.hpp"
#include "runner/measure/toolchain_check.hpp"
#include "runner/project/git.hpp"
#include "runner/project/lake.hpp"
#include "runner/project/manifest.hpp"
#include "runner/project/products.hpp"
#include "runner/system/machine.hpp"
#include "runner/system/progress.hpp"

namespace benchwarmer {
namespace {

constexpr size_t kMaxFailureBytes = 2000;

Run emptyRun(const Project& project) {
  Run run{.startedAt = currentTime(), .machine = describeMachine()};
  describeWorkingTree(project.repository, run);
  return run;
}

Command measuringLake(const Workspace& workspace) {
  emptyArtifactCache(workspace);
  return wrappedLakeCommand(workspace, {});
}

// Adds to the run those of the modules that have a record, and returns those that Lake finished
// without one. A `full` run takes no record of a module that was only found up to date.
std::vector<std::string> collectModules(const Workspace& workspace, const LakeLog& log,
                                        const std::vector<std::string>& names, bool full,
                                        Run& run) {
  std::vector<std::string> unmeasured;
  for (const std::string& name : names) {
    const auto job = log.jobs.find(name);
    if (job == log.jobs.end() || job->second == JobOutcome::blocked) continue;
    std::optional<Record> record;
    if (!full || job->second != JobOutcome::upToDate) record = collectRecord(workspace, name);
    if (job->second == JobOutcome::failed) {
      // Any other record is of an earlier source.
      if (record && record->module.status == ModuleStatus::failed) {
        run.modules.push_back(record->module);
      }
    } else if (record) {
      run.modules.push_back(std::move(record->module));
    } else {
      unmeasured.push_back(name);
    }
  }
  return unmeasured;
}

LakeLog buildAgain(const Workspace& workspace, const std::vector<std::string>& modules,
                   std::vector<fs::path> outputs, const std::vector<std::string>& targets) {
  for (const std::string& module : modules) outputs.push_back(oleanOf(workspace, module));
  Command lake = measuringLake(workspace);
  lake.ownGroup = true;
  const ProductsAside aside(workspace, outputs);
  return buildTargets(workspace, std::move(lake), targets);
}

std::string listModules(const std::vector<std::string>& names) {
  return shorten(fmt::to_string(fmt::join(names, ", ")), 400);
}

std::string describeFailure(const Run& run, const LakeLog& log,
                            const std::vector<std::string>& unmeasured) {
  std::vector<std::string> failed;
  for (const Module& module : run.modules) {
    if (module.status == ModuleStatus::failed) failed.push_back(module.name);
  }
  if (!failed.empty()) return describeFailedModules(failed);
  if (log.exitCode != 0) {
    return fmt::format("Lake failed with exit code {}.\n{}", log.exitCode,
                       shorten(trim(log.errors), kMaxFailureBytes));
  }
  if (!unmeasured.empty()) {
    return fmt::format("Lake finished, but left no measurements of {}.", listModules(unmeasured));
  }
  if (!run.modules.empty()) return "";
  return "Lake built no module of this project. Name a target, or give the lakefile a default one.";
}

std::map<std::string, std::string> findUnbuiltSources(const Project& project, const Run& run) {
  std::set<std::string_view> built;
  for (const Module& module : run.modules) built.insert(module.path);
  std::map<std::string, std::string> sources;
  for (const fs::path& file : listFiles(project.directory, {"*.lean"})) {
    const std::string path = fs::canonical(file).lexically_relative(project.repository);
    if (file.filename() != "lakefile.lean" && !built.contains(path)) {
      sources[path] = hashSource(readFile(file));
    }
  }
  return sources;
}

}  // namespace

Run measureProject(const Workspace& workspace, bool full) {
  const std::vector<std::string>& targets = workspace.project.config.targets;
  Run run = emptyRun(workspace.project);
  run.toolchain = workspace.toolchain;
  run.unmetToolchain = workspace.unmetToolchain;
  run.dependencies = readManifest(workspace.project).revisions;
  try {
    run.detail = checkToolchain(workspace);
  } catch (const std::runtime_error& error) {
    run.failure = shorten(error.what(), kMaxFailureBytes);
    return run;
  }
  settleDrafts(workspace);

  // The first build does what a plain one would, and tells which modules the targets have.
  showProgress("Building");
  CompilerSteps steps(workspace);
  Command lake = measuringLake(workspace);
  lake.onLine = [&](std::string_view line) { steps.readLine(line); };
  LakeLog log = buildTargets(workspace, std::move(lake), targets);
  std::vector<std::string> unmeasured =
      collectModules(workspace, log, ownModulesIn(workspace, log), full, run);
  const bool failed = log.exitCode != 0;
  const std::vector<fs::path> outputs =
      failed ? std::vector<fs::path>() : steps.unmeasuredOutputs(full);
  if (!unmeasured.empty() || !outputs.empty()) {
    if (!full && !unmeasured.empty()) {
      note(fmt::format("{} must be built again, having been built without being measured",
                       report::counted(unmeasured.size(), "module")));
    }
    // What has just failed is not tried again.
    const LakeLog again =
        buildAgain(workspace, unmeasured, outputs, failed ? moduleTargets(unmeasured) : targets);
    unmeasured = collectModules(workspace, again, unmeasured, true, run);
    if (!failed) log = again;
  }
  run.failure = describeFailure(run, log, unmeasured);
  if (run.failure.empty()) run.unbuiltSources = findUnbuiltSources(workspace.project, run);
  std::ranges::move(steps.collect(), std::back_inserter(run.modules));
  normalise(run);
  findHelpers(run, workspace.library);
  return run;
}

Run failedRun(const Project& project, const std::string& cause) {
  Run run = emptyRun(project);
  run.failure = "The project could not be prepared.\n" + shorten(cause, kMaxFailureBytes);
  return run;
}

}  // namespace benchwarmer
