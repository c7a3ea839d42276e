#include "runner/measure/measure_project.hpp"

#include <fmt/format.h>

#include <set>

#include "analysis/formats/lake_output.hpp"
#include "analysis/model/normalise.hpp"
#include "analysis/support/text.hpp"
#include "runner/measure/lean_wrapper.hpp"
#include "runner/measure/records.hpp"
#include "runner/project/git.hpp"
#include "runner/project/manifest.hpp"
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

struct LakeBuild {
  std::set<std::string> modules;  // All that it built or found up to date, dependencies' too.
  std::string errors;
  int exitCode = 0;

  void readLine(std::string_view line) {
    detail(line);
    if (const std::optional<JobLine> job = parseJobLine(line)) {
      // Lake also "runs" the modules downstream of a failure, without building them.
      if (job->verb == "Ran" || job->verb == "Running" || !isModuleName(job->target)) return;
      modules.emplace(job->target);
      if (job->verb == "Built") showProgress(fmt::format("[{}] {}", job->counter, job->target));
    } else if (line.starts_with("error: ") && errors.size() < kMaxFailureBytes) {
      errors.append(line).push_back('\n');
    }
  }
};

LakeBuild runLakeBuild(const Workspace& workspace) {
  // Only when verbose does Lake name the modules that are up to date.
  std::vector<std::string> arguments{"build", "--verbose", "--no-ansi"};
  const std::vector<std::string>& targets = workspace.project.config.targets;
  arguments.insert(arguments.end(), targets.begin(), targets.end());
  LakeBuild build;
  Command lake = wrappedLakeCommand(workspace, arguments);
  lake.err = Output::merge;
  lake.onLine = [&](std::string_view line) { build.readLine(line); };
  showProgress("Building");
  build.exitCode = runProcess(lake).exitCode;
  return build;
}

std::string describeFailure(const Run& run, const LakeBuild& build) {
  std::vector<std::string_view> failed;
  for (const Module& module : run.modules) {
    if (module.status == ModuleStatus::failed) failed.push_back(module.name);
  }
  if (!failed.empty()) {
    return shorten(fmt::to_string(fmt::join(failed, ", ")), 400) + " failed to build.";
  }
  if (build.exitCode != 0) {
    return fmt::format("Lake failed with exit code {}.\n{}", build.exitCode,
                       shorten(trim(build.errors), kMaxFailureBytes));
  }
  if (!run.modules.empty()) return "";
  return "Lake built no module of this project. Name a target, or give the lakefile a default one.";
}

}  // namespace

Run measureProject(const Workspace& workspace, bool full) {
  Run run = emptyRun(workspace.project);
  run.toolchain = workspace.toolchain;
  run.dependencies = readManifest(workspace.project).revisions;
  if (full) removeBuildProducts(workspace);
  dropUnmeasuredProducts(workspace);
  const LakeBuild build = runLakeBuild(workspace);
  for (const std::string& name : build.modules) {
    if (std::optional<Module> module = collectRecord(workspace, name)) {
      run.modules.push_back(std::move(*module));
    }
  }
  run.failure = describeFailure(run, build);
  normalise(run);
  return run;
}

Run failedRun(const Project& project, const std::string& cause) {
  Run run = emptyRun(project);
  run.failure = "The project could not be prepared.\n" + shorten(cause, kMaxFailureBytes);
  return run;
}

}  // namespace benchwarmer
