#include "runner/cli/run_reference.hpp"

#include <fmt/format.h>

#include "analysis/support/error.hpp"
#include "runner/cli/files_runs.hpp"
#include "runner/cli/history_access.hpp"
#include "runner/cli/project_history.hpp"
#include "runner/measure/measured_tree.hpp"
#include "runner/project/git.hpp"
#include "runner/project/lock.hpp"
#include "storage/archive/artifact.hpp"

namespace benchwarmer {
namespace {

std::optional<Artifact> findStoredRun(const std::string& reference, const GlobalOptions& global) {
  const std::optional<HistoryId> id = parseHistoryId(reference);
  const std::unique_ptr<History> history = id ? openHistoryIfAny(global) : nullptr;
  const std::optional<HistoryRun> entry = history ? history->find(*id) : std::nullopt;
  if (!entry) return std::nullopt;
  if (entry->kind == SuiteKind::files) return Artifact{runOfModules(*history, entry->measurements)};
  return findProjectRun(global, reference);
}

}  // namespace

std::optional<Artifact> loadRun(const std::string& reference, const GlobalOptions& global) {
  if (!fs::is_regular_file(reference)) return findStoredRun(reference, global);
  try {
    return readArtifact(reference);
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", reference, error.what()));
  }
}

Project findProject(const ProjectOptions& options) {
  Project project = findProject(fs::path(options.configFile));
  if (!options.targets.empty()) project.config.targets = options.targets;
  return project;
}

Project projectWithRevision(const std::string& reference, const ProjectOptions& options) {
  if (resolveCommit(".", reference)) return findProject(options);
  throw std::runtime_error(
      fmt::format("\"{}\" is not a file, a stored run or a git revision", reference));
}

void refuseTargets(const ProjectOptions& options) {
  if (options.targets.empty()) return;
  throw UsageError(fmt::format("the target '{}' has no use here, since nothing is to be built",
                               options.targets.front()));
}

Artifact resolveRun(const std::string& reference, const ProjectOptions& options,
                    const GlobalOptions& global) {
  if (std::optional<Artifact> run = loadRun(reference, global)) {
    refuseTargets(options);
    return std::move(*run);
  }
  const Project project = projectWithRevision(reference, options);
  const ProjectLock lock(project);
  return {measureRevision(project, reference, "base", {project}, global.offline)->run};
}

}  // namespace benchwarmer
