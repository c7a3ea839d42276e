#include "bot/requests/backfill.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "analysis/support/error.hpp"
#include "bot/requests/commits.hpp"
#include "bot/requests/sequence.hpp"

namespace benchwarmer::bot {
namespace {

constexpr std::string_view kBackfillOriginPrefix = "backfill-";

ProjectSettings projectToBackfill(const RepositoryScope& scope) {
  if (scope.repository.archived) throw InputError("This repository is archived.");
  const std::optional<ProjectSettings> project = readProject(scope);
  if (!project) throw InputError("The default branch holds no Lake project.");
  if (!project->mistake.empty()) throw InputError(project->mistake);
  if (!project->config.enabled) throw InputError("Its benchwarmer.toml turns Benchwarmer off.");
  if (!findWorkflowHost(scope)) {
    throw InputError(
        "This repository lacks the workflow. The home page has the link that adds it.");
  }
  return *project;
}

}  // namespace

std::optional<BackfillProgress> backfillProgress(const RepositoryScope& scope) {
  for (const Request& request : scope.ledger.unpostedRequests()) {
    if (request.repositoryId != scope.repository.id) continue;
    if (!request.origin.starts_with(kBackfillOriginPrefix) || !request.isWaiting()) continue;
    const std::vector<Need> steps = scope.ledger.needsOf(request.id);
    const size_t done =
        std::ranges::count_if(steps, [](const Need& step) { return step.measurement.ended(); });
    return BackfillProgress{done, steps.size(), request.asked.requester};
  }
  return std::nullopt;
}

void openBackfill(const RepositoryScope& scope, size_t count, const std::string& requester) {
  if (backfillProgress(scope)) return;
  const ProjectSettings project = projectToBackfill(scope);
  const std::optional<CommitFacts> tip =
      findCommit(scope, "heads/" + scope.repository.defaultBranch);
  if (!tip) throw InputError("The default branch has no commit.");
  const std::vector<CommitFacts> commits = listFirstParents(scope, tip->sha, count);
  recordLine(scope, commits);
  std::vector<SequenceStep> steps;
  for (auto commit = commits.rbegin(); commit != commits.rend(); ++commit) {
    steps.push_back({commit->sha, steps.empty() ? "" : commit->parent});
  }
  // A form that is sent twice at once gives one origin, and so one backfill.
  const std::string origin =
      fmt::format("{}{}-{}-{}", kBackfillOriginPrefix, tip->sha, count, currentTime() / 10);
  openSequence(scope, {.origin = origin, .asked = {.requester = requester}}, project, steps);
}

}  // namespace benchwarmer::bot
