#include "bot/scheduler/jobs.hpp"

#include "analysis/support/error.hpp"
#include "bot/handlers/deliveries.hpp"
#include "bot/handlers/handlers.hpp"
#include "bot/operations/log.hpp"
#include "bot/operations/metrics.hpp"
#include "bot/requests/advance.hpp"
#include "bot/requests/weekly.hpp"
#include "bot/scheduler/caches.hpp"
#include "bot/scheduler/reconcile.hpp"

namespace benchwarmer::bot {
namespace {

using RepositoryTask = void (*)(const RepositoryScope&, int64_t subject);

const std::map<std::string_view, RepositoryTask> kRepositoryTasks = {
    {task::kAdvanceRequest, advanceRequest},
    {task::kAdvanceMeasurement, advanceMeasurement},
    {task::kWatchRun, watchRun},
    {task::kCheckTip, [](const RepositoryScope& scope, int64_t) { checkTip(scope); }},
    {task::kStartWeekly, [](const RepositoryScope& scope, int64_t) { startWeekly(scope); }},
    {task::kTrimCaches, [](const RepositoryScope& scope, int64_t) { trimCaches(scope); }},
};

void performJob(BotState& bot, const Job& job) {
  if (job.kind == task::kListInstallations) return listInstallations(bot);
  if (job.kind == task::kFetchMissedDeliveries) return fetchMissedDeliveries(bot);
  if (job.kind == task::kSyncInstallation) return bot.installations.sync(job.group);
  const auto task = kRepositoryTasks.find(job.kind);
  if (task == kRepositoryTasks.end()) return handleDelivery(bot, job);
  const auto repository = bot.ledger.find<InstalledRepository>(job.lane);
  if (!repository || repository->installation != job.group || repository->archived) return;
  task->second(RepositoryScope(bot, *repository), std::stoll(job.payload));
}

void logFailure(const Job& job, const std::exception& error, const char* fate) {
  countEvent({"bot_job_failures_total", "Jobs that failed, by what became of them."},
             {{"fate", fate}});
  logWarning("job failed",
             {{"job", job.key}, {"kind", job.kind}, {"cause", error.what()}, {"fate", fate}});
}

}  // namespace

void runJob(BotState& bot, const Job& job) {
  try {
    performJob(bot, job);
  } catch (const github::Error& error) {
    logFailure(job, error, error.retryAt ? "postponed" : error.transient() ? "retried" : "dropped");
    if (error.retryAt) throw Postponed(std::chrono::seconds(*error.retryAt - currentTime()));
    // The installation may be suspended or gone, and the event missed.
    if (error.status == 401 && job.lane != 0) {
      bot.nudgeInstallation(task::kSyncInstallation, job.group);
    }
    if (error.transient()) throw;
  } catch (const InputError& error) {
    logFailure(job, error, "dropped");
  } catch (const Postponed&) {
    throw;
  } catch (const std::exception& error) {
    logFailure(job, error, "retried");
    throw;
  }
}

}  // namespace benchwarmer::bot
