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
#include "runner/measure/known_run.hpp"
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

}  // namespace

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
    return fmt::format("Lake finished, but left no measurements of {}.",
                       shorten(fmt::to_string(fmt::join(unmeasured, ", ")), 400));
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

Run runWithoutModules(const Workspace& workspace) {
  Run run = emptyRun(workspace.project);
  run.toolchain = workspace.toolchain;
  run.unmetToolchain = workspace.unmetToolchain;
  run.dependencies = readManifest(workspace.project).revisions;
  try {
    run.detail = checkToolchain(workspace);
  } catch (const std::runtime_error& error) {
    run.failure = shorten(error.what(), kMaxFailureBytes);
  }
  return run;
}

ProjectBuild::ProjectBuild(const Workspace& workspace, bool full)
    : workspace_(workspace), full_(full), run_(runWithoutModules(workspace)), steps_(workspace) {
  if (!run_.failure.empty()) return;
  settleDrafts(workspace);
  showProgress("Building");
  Command lake = measuringLake(workspace);
  lake.onLine = [&](std::string_view line) { steps_.readLine(line); };
  log_ = buildTargets(workspace, std::move(lake), workspace.project.config.targets);
  unmeasured_ = collectModules(workspace, log_, ownModulesIn(workspace, log_), full, run_);
}

std::map<std::string, std::string> ProjectBuild::inputHashes() const {
  std::map<std::string, std::string> hashes;
  for (const Module& module : run_.modules) hashes[module.name];
  for (const std::string& name : unmeasured_) hashes[name];
  for (auto& [name, hash] : hashes) hash = inputHashOf(oleanOf(workspace_, name));
  return hashes;
}

void ProjectBuild::measure(const std::set<std::string>& modules) {
  std::vector<std::string> wanted;
  std::erase_if(unmeasured_, [&](const std::string& name) {
    if (modules.contains(name)) wanted.push_back(name);
    return modules.contains(name);
  });
  buildAgain(std::move(wanted), {});
}

void ProjectBuild::buildAgain(std::vector<std::string> modules, std::vector<fs::path> outputs) {
  if (modules.empty() && outputs.empty()) return;
  if (!full_ && !modules.empty()) {
    note(fmt::format("{} must be built again, having been built without being measured",
                     report::counted(modules.size(), "module")));
  }
  for (const std::string& module : modules) outputs.push_back(oleanOf(workspace_, module));
  Command lake = measuringLake(workspace_);
  lake.ownGroup = true;
  const bool failed = hasFailed();
  // What has just failed is not tried again.
  const LakeLog again = [&] {
    const ProductsAside aside(workspace_, outputs);
    return buildTargets(workspace_, std::move(lake),
                        failed ? moduleTargets(modules) : workspace_.project.config.targets);
  }();
  std::ranges::move(collectModules(workspace_, again, modules, true, run_),
                    std::back_inserter(unmeasured_));
  if (!failed) log_ = again;
}

Run ProjectBuild::wholeRun() {
  if (!run_.failure.empty()) return run_;
  buildAgain(std::exchange(unmeasured_, {}),
             hasFailed() ? std::vector<fs::path>() : steps_.unmeasuredOutputs(full_));
  run_.failure = describeFailure(run_, log_, unmeasured_);
  if (run_.failure.empty()) run_.unbuiltSources = findUnbuiltSources(workspace_.project, run_);
  std::ranges::move(steps_.collect(), std::back_inserter(run_.modules));
  rememberRun(workspace_, run_);
  return finish();
}

Run ProjectBuild::runOf(const std::set<std::string>& modules) {
  std::vector<std::string> lacking;
  for (const std::string& name : unmeasured_) {
    if (modules.contains(name)) lacking.push_back(name);
    const std::optional<fs::path> source = findSource(workspace_.sourceFolders, name);
    run_.modules.push_back(
        {.name = name,
         .path = source ? source->lexically_relative(workspace_.project.repository) : ""});
  }
  run_.failure = describeFailure(run_, log_, lacking);
  if (run_.failure.empty()) run_.unbuiltSources = findUnbuiltSources(workspace_.project, run_);
  run_.modulesLeftOut = static_cast<int>(std::erase_if(run_.modules, [&](const Module& module) {
    return !modules.contains(module.name) && module.status != ModuleStatus::failed;
  }));
  return finish();
}

Run ProjectBuild::finish() {
  normalise(run_);
  findHelpers(run_, workspace_.library);
  return std::move(run_);
}

Run failedRun(const Project& project, const std::string& cause) {
  Run run = emptyRun(project);
  run.failure = "The project could not be prepared.\n" + shorten(cause, kMaxFailureBytes);
  return run;
}

}  // namespace benchwarmer
