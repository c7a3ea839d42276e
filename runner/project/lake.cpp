#include "runner/project/lake.hpp"

#include <fmt/format.h>

#include <optional>
#include <utility>

#include "analysis/formats/lake_output.hpp"
#include "analysis/support/text.hpp"
#include "runner/system/progress.hpp"

namespace benchwarmer {
namespace {

constexpr size_t kMaxLakeErrorBytes = 2000;

JobOutcome outcomeOf(const JobLine& job) {
  if (job.failed) return JobOutcome::failed;
  if (job.verb == "Ran" || job.verb == "Running") return JobOutcome::blocked;
  return job.verb == "Built" ? JobOutcome::built : JobOutcome::upToDate;
}

void readLakeLine(std::string_view line, LakeLog& log) {
  detail(line);
  if (const std::optional<JobLine> job = parseJobLine(line)) {
    log.jobs[std::string(job->target)] = outcomeOf(*job);
    if (job->verb == "Built") showProgress(fmt::format("[{}] {}", job->counter, job->target));
  } else if (consumePrefix(line, "error: ") && log.errors.size() < kMaxLakeErrorBytes) {
    log.errors.append(line).push_back('\n');
  }
}

void checkTargets(const Workspace& workspace, const std::vector<std::string>& targets,
                  const LakeLog& log) {
  if (log.exitCode == 0) return;
  // Lake has loaded this project before, so only the targets can stop it before its first job.
  if (log.jobs.empty() && !targets.empty() && !log.errors.empty()) {
    throw UnknownTarget(fmt::format("Lake cannot build \"{}\": {}",
                                    shorten(fmt::to_string(fmt::join(targets, " ")), 200),
                                    trim(log.errors)));
  }
  // It accepts any module name below a library's root, and fails only when it opens the file.
  for (std::string_view target : targets) {
    target = target.substr(0, target.find(':'));
    target.remove_prefix(target.rfind('/') + 1);
    consumePrefix(target, "+");
    const std::string module(target);
    const auto job = log.jobs.find(module);
    if (job != log.jobs.end() && job->second == JobOutcome::failed &&
        log.errors.find("no such file") != std::string::npos &&
        !findSource(workspace.sourceFolders, module) &&
        !findSource(workspace.dependencySourceFolders, module)) {
      throw UnknownTarget(fmt::format("Lake cannot build \"{}\": there is no such module", module));
    }
  }
}

fs::path artifactCacheOf(const Workspace& workspace) {
  return workspace.project.scratch() / "lake-cache";
}

}  // namespace

bool LakeLog::isUpToDate(const std::string& job) const {
  const auto found = jobs.find(job);
  return found != jobs.end() && found->second == JobOutcome::upToDate;
}

LakeLog buildTargets(const Workspace& workspace, Command lake,
                     const std::vector<std::string>& targets) {
  // Only when verbose does Lake name the jobs that are up to date.
  lake.arguments.insert(lake.arguments.end(), {"build", "--verbose", "--no-ansi"});
  lake.arguments.insert(lake.arguments.end(), targets.begin(), targets.end());
  LakeLog log;
  lake.err = Output::merge;
  lake.keepsOnlyEnd = true;
  lake.onLine = [&log, callers = std::move(lake.onLine)](std::string_view line) {
    readLakeLine(line, log);
    if (callers) callers(line);
  };
  log.exitCode = runProcess(std::move(lake)).exitCode;
  checkTargets(workspace, targets, log);
  return log;
}

LakeLog surveyTargets(const Workspace& workspace, const std::vector<std::string>& targets) {
  return buildTargets(workspace, restoringLakeCommand(workspace, {"--no-build"}), targets);
}

std::vector<std::string> moduleTargets(std::vector<std::string> modules) {
  for (std::string& module : modules) module.insert(0, "+");
  return modules;
}

std::vector<std::string> ownModulesIn(const Workspace& workspace, const LakeLog& log) {
  std::vector<std::string> modules;
  for (const auto& [name, outcome] : log.jobs) {
    if (!isModuleName(name) || isDependencyModule(workspace, name)) continue;
    // Some other jobs have such names too, and a dependency's executable has its root elsewhere.
    const bool finished = outcome == JobOutcome::upToDate || outcome == JobOutcome::built;
    if (!finished || fs::exists(oleanOf(workspace, name).replace_extension(".trace"))) {
      modules.push_back(name);
    }
  }
  return modules;
}

void isolateArtifactCache(const Workspace& workspace, Command& command) {
  // A lakefile can overrule the last two, but not the first.
  command.environment["LAKE_CACHE_DIR"] = artifactCacheOf(workspace);
  command.environment["LAKE_ARTIFACT_CACHE"] = "false";
  command.environment["LAKE_RESTORE_ARTIFACTS"] = "true";
}

void emptyArtifactCache(const Workspace& workspace) {
  fs::remove_all(artifactCacheOf(workspace));
}

Command restoringLakeCommand(const Workspace& workspace, std::vector<std::string> arguments) {
  Command lake = lakeCommand(workspace, std::move(arguments));
  lake.environment["LAKE_RESTORE_ARTIFACTS"] = "true";
  return lake;
}

}  // namespace benchwarmer
