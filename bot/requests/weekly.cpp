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
std::string startOfWeek(const Session& session, UnixTime slot) {
  if (const auto last = session.ledger.lastWeeklyReport(session.repository.id)) return last->head;
  std::string start;
  for (const HistoryPoint& point : session.store.history(session.stored())) {
    if (point.run.thinned) continue;
    if (start.empty() || point.commit.committedAt <= slot - kSecondsInWeek) {
      start = point.commit.sha;
    }
  }
  return start;
}

void openWeeklyRequest(const Session& session, const Project& project, UnixTime slot) {
  if (!session.repository.hasIssues) {
    return logWarning("no weekly report: issues are disabled",
                      {{"repository", session.repository.fullName()}});
  }
  const auto tip = findCommit(session, "heads/" + session.repository.defaultBranch);
  const auto last = session.ledger.lastWeeklyReport(session.repository.id);
  if (!tip || (last && last->head == tip->sha)) return;
  recordDefaultBranchCommit(session, *tip);
  const std::string start = startOfWeek(session, slot);
  openRequest(session,
              {.origin = kWeeklyOriginPrefix + formatDate(slot),
               .kind = Request::Kind::weekly,
               .askedAt = slot,
               .head = tip->sha,
               .base = start == tip->sha ? "" : start},
              project, Effort::full);
}

}  // namespace

void noteUnreportedPush(const Session& session, const RepositoryConfig& config) {
  const int64_t id = session.repository.id;
  Branch branch = session.ledger.find<Branch>(id).value_or(Branch{id, session.repository.pushedAt});
  if (branch.unreportedSince == 0) branch.unreportedSince = currentTime();
  reschedule(branch, config.weeklyMinute);
  session.ledger.save(branch);
}

void startWeekly(const Session& session) {
  Branch branch = session.ledger.find<Branch>(session.repository.id).value();
  const UnixTime now = currentTime();
  const auto isDue = [&] { return branch.weeklyDueAt != 0 && branch.weeklyDueAt <= now; };
  if (!isDue()) return;
  session.confirmIdentity();
  // The organisation's defaults may have changed with no push here.
  const std::optional<Project> project = readProject(session);
  const bool followed = project && project->config.enabled && findWorkflowHost(session);
  const std::optional<int> minute = followed ? project->config.weeklyMinute : std::nullopt;
  reschedule(branch, minute);
  if (isDue()) {
    branch = {branch.id, branch.checkedPush, 0, latestSlot(*minute, now), 0};
    openWeeklyRequest(session, *project, branch.lastWeeklyAt);
  }
  session.ledger.save(branch);
}

}  // namespace benchwarmer::bot
