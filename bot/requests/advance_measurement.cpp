#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "analysis/conversation/replies.hpp"
#include "bot/operations/log.hpp"
#include "bot/posting/wording.hpp"
#include "bot/requests/advance.hpp"
#include "bot/requests/project.hpp"
#include "bot/requests/workflow_runs.hpp"
#include "bot/state/runners.hpp"

namespace benchwarmer::bot {
namespace {

constexpr int kMaxDispatches = 10;
constexpr int kMaxRefusals = 10;  // One a pass.
constexpr UnixTime kClockSlackSeconds = 600;

// GitHub lets a hosted job queue for 24 hours and run for 6. A self-hosted one may queue for 48 and
// run for 120, and the job that uploads its result queues again.
int hoursAllowedFor(const Measurement& measurement) {
  return (mayBeSelfHosted(measurement) ? 48 + 120 + 48 : 24 + 6) + 1;
}

// For a while after the push that adds or changes the file, GitHub answers as if it had not.
bool mayMeanWorkflowIsNew(const github::Error& error) {
  return error.status == 404 ||
         (error.status == 422 &&
          std::string_view(error.what()).find("disabled") == std::string::npos);
}

class MeasurementDriver {
 public:
  MeasurementDriver(const RepositoryScope& scope, Measurement measurement)
      : session_(scope), measurement_(std::move(measurement)) {}

  void advance(bool askAboutRun) {
    if (collect(false)) return;
    try {
      if (session_.ledger.requestsWaitingFor(measurement_.id).empty()) return abandon();
      if (measurement_.workflowRunId == 0) {
        start();
      } else if (askAboutRun) {
        inspectRun();
      }
    } catch (const github::Error& error) {
      if (!error.transient()) {
        session_.confirmIdentity();  // If it was archived or removed, this waits for its return.
        return end(wording::workflowRefused(error.what()));
      }
      if (!isOverdue()) throw;
    }
    if (!measurement_.ended && isOverdue()) {
      end(wording::runTimedOut(measurement_, hoursAllowedFor(measurement_)));
      cancelRun();
    }
  }

 private:
  bool isOverdue() const {
    return currentTime() > measurement_.createdAt + hoursAllowedFor(measurement_) * 3600;
  }

  // GitHub takes a moment to list a new run.
  bool runShouldShowByNow() const {
    const double passes = std::ceil(2 * session_.bot.services.settings.reconcileSeconds);
    return currentTime() > measurement_.dispatchedAt + static_cast<UnixTime>(passes);
  }

  // A run that names no base is our own job's if that could not build the base. But while our job
  // may still bring evidence, a run that another measurement can have made is not taken.
  bool suitsBase(const StoredRun& run, bool jobIsOver) const {
    if (measurement_.base.empty() || run.comparedWith == measurement_.base) return true;
    if (!run.comparedWith.empty()) return false;
    const auto mayHaveMadeIt = [&](const Measurement& other) {
      return other.id != measurement_.id && other.repositoryId == measurement_.repositoryId &&
             (!other.ended || other.run == run.number);
    };
    return jobIsOver ||
           std::ranges::none_of(session_.ledger.measurementsOf(measurement_.sha), mayHaveMadeIt);
  }

  // Whoever uploaded it, a new run of the right kind is the result.
  bool collect(bool jobIsOver) {
    const bool mustBeFull = measurement_.mode != Measurement::Mode::incremental;
    for (const StoredRun& run : session_.store.runsOf(session_.stored(), measurement_.sha)) {
      if (run.number <= measurement_.runsBefore || (measurement_.trusted && !run.trusted)) continue;
      if ((mustBeFull && !run.full && !run.partial) || !suitsBase(run, jobIsOver)) continue;
      measurement_.run = run.number;
      end("");
      return true;
    }
    return false;
  }

  void end(std::string failure) {
    measurement_.ended = true;
    measurement_.failure = std::move(failure);
    saveAndTell();
    if (measurement_.trusted) {
      session_.bot.nudge(task::kTrimCaches, measurement_.workflowRepositoryId);
    }
  }

  void saveAndTell() {
    session_.ledger.save(measurement_);
    for (const Request& request : session_.ledger.requestsWaitingFor(measurement_.id)) {
      session_.bot.nudge(task::kAdvanceRequest, request.repositoryId, request.id);
    }
  }

  void bind(int64_t runId, std::string url) {
    measurement_.workflowRunId = runId;
    measurement_.logUrl = std::move(url);
    saveAndTell();
  }

  // A dispatch that went unanswered may have worked. True once it is sure that none did.
  bool surelyHasNoRun() {
    const std::optional<std::string> actions = actionsPath(session_.ledger, measurement_);
    if (measurement_.dispatches == 0 || !actions) return true;
    const bool shouldShow = runShouldShowByNow();
    const std::string runs = fmt::format("{}/workflows/{}/runs", *actions, kWorkflowFile);
    session_.api.forEachWhile(runs, "workflow_runs", [&](json::View run) {
      if (ticketOfRun(session_.bot, run) == measurement_.ticket) {
        bind(run["id"].integer(), run["html_url"].string());
        return false;
      }
      return parseTimestamp(run["created_at"].view()) > measurement_.createdAt - kClockSlackSeconds;
    });
    return measurement_.workflowRunId == 0 && shouldShow;
  }

  void start() {
    if (!surelyHasNoRun() || isOverdue()) return;
    if (measurement_.dispatches >= kMaxDispatches) return end(wording::runNeverStarted());
    if (session_.bot.services.settings.baseUrl.empty()) return end(wording::noBaseUrl());
    session_.confirmIdentity();
    const std::optional<InstalledRepository> host = findWorkflowHost(session_);
    if (!host) return end(wording::missingWorkflow(session_.repository, session_.webUrl()));
    dispatch(*host);
  }

  void dispatch(const InstalledRepository& host) {
    Measurement undispatched = measurement_;
    ++measurement_.dispatches;
    measurement_.dispatchedAt = currentTime();
    measurement_.target = session_.repository.fullName();
    measurement_.workflowRepositoryId = host.id;
    const std::string body = dispatchBody(session_, measurement_, host);
    session_.ledger.save(measurement_);
    try {
      const json::Document answer = session_.api.post(
          fmt::format("/repos/{}/actions/workflows/{}/dispatches", host.fullName(), kWorkflowFile),
          body);
      bind(answer["workflow_run_id"].integerOr(0), answer["html_url"].stringOr());
    } catch (const github::Error& error) {
      if (mayMeanWorkflowIsNew(error) && ++undispatched.refusals < kMaxRefusals) {
        logInfo("dispatch refused, and left to the next pass",
                {{"ticket", measurement_.ticket}, {"cause", error.what()}});
        measurement_ = undispatched;
        return session_.ledger.save(measurement_);
      }
      if (error.retryAt || error.status == 401) session_.ledger.save(undispatched);
      throw;
    }
    logInfo("workflow dispatched", {{"repository", measurement_.target},
                                    {"commit", measurement_.sha},
                                    {"ticket", measurement_.ticket}});
  }

  std::optional<std::string> runPath() const {
    const std::optional<std::string> actions = actionsPath(session_.ledger, measurement_);
    if (!actions || measurement_.workflowRunId == 0) return std::nullopt;
    return fmt::format("{}/runs/{}", *actions, measurement_.workflowRunId);
  }

  void inspectRun() {
    const std::optional<std::string> path = runPath();
    const std::optional<json::Document> run = path ? session_.api.find(*path) : std::nullopt;
    const bool over = run ? (*run)["status"].stringOr() == "completed" : runShouldShowByNow();
    // The upload may have come while GitHub was being asked.
    if (!over || collect(true)) return;
    // A run also looks gone when the App has just lost sight of its repository.
    if (!run) session_.confirmIdentity();
    const std::string conclusion = run ? (*run)["conclusion"].stringOr("failure") : "";
    end(wording::runGaveNoResult(measurement_.sha, conclusion, measurement_.logUrl));
  }

  void abandon() {
    const bool mayYetAppear = measurement_.workflowRunId == 0 && !surelyHasNoRun();
    if (mayYetAppear && measurement_.workflowRunId == 0) return;  // Looking may have found it.
    // It ends first, so that no new request comes to share a run that may have been cancelled.
    end(replies::cancelled(measurement_.sha));
    cancelRun();
  }

  // A run that goes on wastes only time, so failure is not retried.
  void cancelRun() const {
    try {
      if (const std::optional<std::string> path = runPath()) session_.api.post(*path + "/cancel");
    } catch (const github::Error& error) {
      logInfo("workflow run not cancelled",
              {{"ticket", measurement_.ticket}, {"cause", error.what()}});
    }
  }

  const RepositoryScope& session_;
  Measurement measurement_;
};

void driveMeasurement(const RepositoryScope& scope, int64_t id, bool askAboutRun) {
  const std::optional<Measurement> measurement = scope.ledger.find<Measurement>(id);
  if (!measurement || measurement->ended) return;
  MeasurementDriver(scope, *measurement).advance(askAboutRun);
}

}  // namespace

void advanceMeasurement(const RepositoryScope& scope, int64_t id) {
  driveMeasurement(scope, id, false);
}

void watchRun(const RepositoryScope& scope, int64_t id) {
  driveMeasurement(scope, id, true);
}

}  // namespace benchwarmer::bot
