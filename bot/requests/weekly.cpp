#include "bot/requests/weekly.hpp"

#include "bot/operations/log.hpp"
#include "bot/posting/weekly_issue.hpp"
#include "bot/requests/calendar.hpp"
#include "bot/requests/commits.hpp"
#include "bot/requests/open.hpp"

namespace benchwarmer::bot {
namespace {

void reschedule(Branch& branch, const std::optional<int>& minute) {
  const bool owed = minute && branch.unreportedSince != 0;
  branch.weeklyDueAt =
      owed ? nextWeeklySlot(*minute, branch.unreportedSince, branch.lastWeeklyAt) : 0;
}

// The last issue's commit. For a first issue: where the branch stood a week ago, or its oldest run.
std::string startOfWeek(const RepositoryScope& scope, UnixTime slot) {
  if (const auto last = scope.ledger.lastWeeklyReport(scope.repository.id)) return last->head.sha;
  std::string start;
  for (const HistoryPoint& point : scope.store.history(scope.stored())) {
    if (point.run.thinned) continue;
    if (start.empty() || point.commit.committedAt <= slot - kSecondsInWeek) {
      start = point.commit.sha;
    }
  }
  return start;
}

void openWeeklyRequest(const RepositoryScope& scope, const ProjectSettings& project,
                       UnixTime slot) {
  if (!scope.repository.hasIssues) {
    return logWarning("no weekly report: issues are disabled",
                      {{"repository", scope.repository.fullName()}});
  }
  const auto tip = findCommit(scope, "heads/" + scope.repository.defaultBranch);
  const auto last = scope.ledger.lastWeeklyReport(scope.repository.id);
  if (!tip || (last && last->head.sha == tip->sha)) return;
  recordDefaultBranchCommit(scope, *tip);
  const std::string start = startOfWeek(scope, slot);
  openRequest(scope,
              {.origin = kWeeklyOriginPrefix + formatDate(slot),
               .kind = Request::Kind::weekly,
               .asked = {slot},
               .head = {tip->sha},
               .base = {start == tip->sha ? "" : start}},
              project, Effort::full);
}

}  // namespace

void noteUnreportedPush(const RepositoryScope& scope, const RepositoryConfig& config) {
  const int64_t id = scope.repository.id;
  Branch branch = scope.ledger.find<Branch>(id).value_or(Branch{id, scope.repository.pushedAt});
  if (branch.unreportedSince == 0) branch.unreportedSince = currentTime();
  reschedule(branch, config.weeklyMinute);
  scope.ledger.save(branch);
}

void startWeekly(const RepositoryScope& scope) {
  Branch branch = scope.ledger.find<Branch>(scope.repository.id).value();
  const UnixTime now = currentTime();
  const auto isDue = [&] { return branch.weeklyDueAt != 0 && branch.weeklyDueAt <= now; };
  if (!isDue()) return;
  scope.confirmIdentity();
  // The organisation's defaults may have changed with no push here.
  const std::optional<ProjectSettings> project = readProject(scope);
  const bool followed = project && project->config.enabled && findWorkflowHost(scope);
  const std::optional<int> minute = followed ? project->config.weeklyMinute : std::nullopt;
  reschedule(branch, minute);
  if (isDue()) {
    branch = {branch.id, branch.checkedPush, 0, latestSlot(*minute, now), 0};
    openWeeklyRequest(scope, *project, branch.lastWeeklyAt);
  }
  scope.ledger.save(branch);
}

}  // namespace benchwarmer::bot
