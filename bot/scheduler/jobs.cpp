#include "bot/scheduler/jobs.hpp"

#include <fmt/format.h>

#include <array>

#include "analysis/support/error.hpp"
#include "bot/handlers/deliveries.hpp"
#include "bot/handlers/handlers.hpp"
#include "bot/operations/log.hpp"
#include "bot/operations/metrics.hpp"
#include "bot/requests/advance.hpp"
#include "bot/requests/project.hpp"
#include "bot/requests/weekly.hpp"
#include "bot/scheduler/caches.hpp"
#include "bot/scheduler/reconcile.hpp"

namespace benchwarmer::bot {
namespace {

void performInRepository(const RepositoryScope& scope, Task task) {
  using enum Task::Kind;
  if (task.kind == advanceRequest) return bot::advanceRequest(scope, task.subject);
  if (task.kind == advanceMeasurement) return bot::advanceMeasurement(scope, task.subject);
  if (task.kind == watchRun) return bot::watchRun(scope, task.subject);
  // The tasks above end what was open when the repository was archived. None begins anything.
  if (scope.repository.archived) return;
  if (task.kind == checkTip) return bot::checkTip(scope);
  if (task.kind == startWeekly) return bot::startWeekly(scope);
  if (task.kind == trimCaches) return bot::trimCaches(scope);
  if (task.kind == surveyRepository) bot::surveyRepository(scope);
}

void performTask(BotState& bot, Task task, Lane lane) {
  if (task.kind == Task::Kind::listInstallations) return listInstallations(bot);
  if (task.kind == Task::Kind::fetchMissedDeliveries) return fetchMissedDeliveries(bot);
  if (task.kind == Task::Kind::syncInstallation) {
    bot.installations.sync(lane.group);
    return bot.nudgeSurveys();
  }
  const auto repository = bot.ledger.find<InstalledRepository>(lane.number);
  if (repository && repository->installation == lane.group) {
    performInRepository(RepositoryScope(bot, *repository), task);
  }
}

void performJob(BotState& bot, const QueuedJob& job) {
  if (const Task* task = std::get_if<Task>(&job.work)) return performTask(bot, *task, job.lane);
  handleDelivery(bot, std::get<QueuedDelivery>(job.work), job.lane);
}

std::string describeJob(const QueuedJob& job) {
  // In the order of Task::Kind.
  constexpr std::array kTaskNames = {
      "advance-request",    "advance-measurement",    "watch-run",   "check-tip",
      "start-weekly",       "survey-repository",      "trim-caches", "sync-installation",
      "list-installations", "fetch-missed-deliveries"};
  if (const Task* task = std::get_if<Task>(&job.work)) {
    return fmt::format("{} {}", kTaskNames.at(static_cast<size_t>(task->kind)), task->subject);
  }
  const auto& delivery = std::get<QueuedDelivery>(job.work);
  return delivery.event + " " + delivery.id;
}

void logFailure(const QueuedJob& job, const std::exception& error, const char* fate) {
  countEvent({"bot_job_failures_total", "Jobs that failed, by what became of them."},
             {{"fate", fate}});
  logWarning("job failed", {{"job", describeJob(job)}, {"cause", error.what()}, {"fate", fate}});
}

}  // namespace

void runJob(BotState& bot, const QueuedJob& job) {
  try {
    performJob(bot, job);
  } catch (const github::Error& error) {
    logFailure(job, error, error.retryAt ? "postponed" : error.transient() ? "retried" : "dropped");
    if (error.retryAt) throw Postponed(std::chrono::seconds(*error.retryAt - currentTime()));
    // The installation may be suspended or gone, and the event missed.
    if (error.status == 401 && job.lane.number != 0) {
      bot.nudgeInstallation(Task::Kind::syncInstallation, job.lane.group);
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
