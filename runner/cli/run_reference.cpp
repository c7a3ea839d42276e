#include "runner/cli/run_reference.hpp"

#include <fmt/format.h>

#include "analysis/support/error.hpp"
#include "runner/cli/project_history.hpp"
#include "runner/measure/measured_tree.hpp"
#include "runner/project/git.hpp"
#include "runner/project/lock.hpp"
#include "storage/archive/artifact.hpp"

namespace benchwarmer {

std::optional<Artifact> loadRun(const std::string& reference, const Context& context) {
  if (!fs::is_regular_file(reference)) return findProjectRun(context, reference);
  try {
    return readArtifact(reference);
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", reference, error.what()));
  }
}

Project projectWithRevision(const std::string& reference, const fs::path& configFile) {
  if (resolveCommit(".", reference)) return findProject(configFile);
  throw std::runtime_error(
      fmt::format("\"{}\" is not a file, a stored run or a git revision", reference));
}

Artifact resolveRun(const std::string& reference, const Context& context) {
  if (std::optional<Artifact> run = loadRun(reference, context)) return std::move(*run);
  const Project project = projectWithRevision(reference);
  const ProjectLock lock(project);
  return {measureRevision(project, reference, "base", {project}, context.offline)->run};
}

}  // namespace benchwarmer
