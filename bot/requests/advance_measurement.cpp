#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "analysis/conversation/replies.hpp"
#include "bot/operations/log.hpp"
#include "bot/posting/wording.hpp"
#include "bot/requests/advance.hpp"
#include "bot/requests/project.hpp"
#include "bot/requests/workflow_runs.hpp"
#include "bot/state/parts.hpp"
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
  using State = Measurement::State;

 public:
  MeasurementDriver(const RepositoryScope& scope, Measurement measurement)
      : scope_(scope), measurement_(std::move(measurement)) {}

  void advance(bool askAboutRun) {
    if (collect(false)) return;
    if (scope_.repository.archived) return end(State::cancelled, wording::archived());
    try {
      if (!isWanted()) return abandon();
      if (measurement_.state == State::unsent) start();
      if (askAboutRun && measurement_.state != State::unsent && !measurement_.ended()) inspectRun();
    } catch (const github::Error& error) {
      if (!error.transient()) {
        scope_.confirmIdentity();  // If it was removed, this waits for its return.
        return end(State::failed, wording::workflowRefused(error.what()));
      }
      if (!isOverdue()) throw;
    }
    if (!measurement_.ended() && isOverdue()) {
      end(State::failed, wording::runTimedOut(measurement_, hoursAllowedFor(measurement_)));
      cancelRun();
    }
  }

 private:
  bool isWanted() const {
    return std::ranges::any_of(scope_.ledger.unpostedRequestsNeeding(measurement_.id),
                               &Request::isWaiting);
  }

  bool isOverdue() const {
    return currentTime() > measurement_.createdAt + hoursAllowedFor(measurement_) * 3600;
  }

  // GitHub takes a moment to list a new run.
  bool runShouldShowByNow() const {
    const double passes = std::ceil(2 * scope_.bot.services.settings.reconcileSeconds);
    return currentTime() > measurement_.dispatch.at + static_cast<UnixTime>(passes);
  }

  // A run that names no base is our own job's if that could not build the base. But while our job
  // may still bring evidence, a run that another measurement can have made is not taken.
  bool suitsBase(const StoredRun& run, bool jobIsOver) const {
    if (run.reachOnly && measurement_.order.work != Order::Work::reach) return false;
    if (measurement_.order.base.empty() || run.comparedWith == measurement_.order.base) return true;
    if (!run.comparedWith.empty()) return false;
    const auto mayHaveMadeIt = [&](const Measurement& other) {
      return other.id != measurement_.id && other.repositoryId == measurement_.repositoryId &&
             other.order.givesRun() && (other.isUnderWay() || other.run == run.number);
    };
    return jobIsOver || std::ranges::none_of(scope_.ledger.measurementsOf(measurement_.order.sha),
                                             mayHaveMadeIt);
  }

  // Whoever uploaded it, a new run of the right kind is the result.
  bool collect(bool jobIsOver) {
    if (!measurement_.order.givesRun()) {
      if (std::filesystem::exists(partFile(scope_.bot, measurement_))) end(State::uploaded);
      return measurement_.ended();
    }
    const bool mustBeFull = measurement_.order.isFull();
    for (const StoredRun& run : scope_.store.runsOf(scope_.stored(), measurement_.order.sha)) {
      if (run.number <= measurement_.runsBefore || (measurement_.order.trusted && !run.trusted)) {
        continue;
      }
      if ((mustBeFull && !run.full && !run.partial) || !suitsBase(run, jobIsOver)) continue;
      measurement_.run = run.number;
      end(State::uploaded);
      return true;
    }
    return false;
  }

  void end(State state, std::string failure = "") {
    measurement_.state = state;
    measurement_.failure = std::move(failure);
    saveAndTell();
    if (measurement_.order.trusted && measurement_.order.givesRun()) {
      scope_.bot.nudge(Task::Kind::trimCaches, measurement_.dispatch.hostId);
    }
  }

  void saveAndTell() {
    scope_.ledger.save(measurement_);
    for (const Request& request : scope_.ledger.unpostedRequestsNeeding(measurement_.id)) {
      scope_.bot.nudge(Task::Kind::advanceRequest, request.repositoryId, request.id);
    }
  }

  void bind(int64_t runId, std::string url) {
    if (runId != 0) measurement_.state = State::queued;
    measurement_.dispatch.runId = runId;
    measurement_.dispatch.logUrl = std::move(url);
    saveAndTell();
  }

  // A dispatch that went unanswered may have worked. True once it is sure that none did.
  bool surelyHasNoRun() {
    const std::optional<std::string> actions = actionsPath(scope_.ledger, measurement_);
    if (measurement_.dispatch.count == 0 || !actions) return true;
    const bool shouldShow = runShouldShowByNow();
    const std::string runs = fmt::format("{}/workflows/{}/runs", *actions, kWorkflowFile);
    scope_.api.forEachWhile(runs, "workflow_runs", [&](json::View run) {
      if (ticketOfRun(scope_.bot, run) == measurement_.ticket) {
        bind(run["id"].integer(), run["html_url"].string());
        return false;
      }
      return parseTimestamp(run["created_at"].view()) > measurement_.createdAt - kClockSlackSeconds;
    });
    return measurement_.dispatch.runId == 0 && shouldShow;
  }

  void start() {
    if (!surelyHasNoRun() || isOverdue()) return;
    if (measurement_.dispatch.count >= kMaxDispatches) {
      return end(State::failed, wording::runNeverStarted());
    }
    if (scope_.bot.services.settings.baseUrl.empty()) {
      return end(State::failed, wording::noBaseUrl());
    }
    scope_.confirmIdentity();
    const std::optional<InstalledRepository> host = findWorkflowHost(scope_);
    if (!host) {
      return end(State::failed, wording::missingWorkflow(scope_.repository, scope_.webUrl()));
    }
    dispatch(*host);
  }

  void dispatch(const InstalledRepository& host) {
    Measurement undispatched = measurement_;
    ++measurement_.dispatch.count;
    measurement_.dispatch.at = currentTime();
    measurement_.dispatch.target = scope_.repository.fullName();
    measurement_.dispatch.hostId = host.id;
    const std::string body = dispatchBody(scope_, measurement_, host);
    scope_.ledger.save(measurement_);
    try {
      const json::Document answer = scope_.api.post(
          fmt::format("/repos/{}/actions/workflows/{}/dispatches", host.fullName(), kWorkflowFile),
          body);
      bind(answer["workflow_run_id"].integerOr(0), answer["html_url"].stringOr());
    } catch (const github::Error& error) {
      if (mayMeanWorkflowIsNew(error) && ++undispatched.dispatch.refusals < kMaxRefusals) {
        logInfo("dispatch refused, and left to the next pass",
                {{"ticket", measurement_.ticket}, {"cause", error.what()}});
        measurement_ = undispatched;
        return scope_.ledger.save(measurement_);
      }
      if (error.retryAt || error.status == 401) scope_.ledger.save(undispatched);
      throw;
    }
    logInfo("workflow dispatched", {{"repository", measurement_.dispatch.target},
                                    {"commit", measurement_.order.sha},
                                    {"ticket", measurement_.ticket}});
  }

  std::optional<std::string> runPath() const {
    const std::optional<std::string> actions = actionsPath(scope_.ledger, measurement_);
    if (!actions || measurement_.dispatch.runId == 0) return std::nullopt;
    return fmt::format("{}/runs/{}", *actions, measurement_.dispatch.runId);
  }

  void inspectRun() {
    const std::optional<std::string> path = runPath();
    const std::optional<json::Document> run = path ? scope_.api.find(*path) : std::nullopt;
    const std::string status = run ? (*run)["status"].stringOr() : "";
    if (status == "in_progress" && measurement_.state == State::queued) {
      measurement_.state = State::running;
      scope_.ledger.save(measurement_);
    }
    const bool over = run ? status == "completed" : runShouldShowByNow();
    // The upload may have come while GitHub was being asked.
    if (!over || collect(true)) return;
    // A run also looks gone when the App has just lost sight of its repository.
    if (!run) scope_.confirmIdentity();
    const std::string conclusion = run ? (*run)["conclusion"].stringOr("failure") : "";
    end(conclusion == "cancelled" ? State::cancelled : State::lost,
        wording::runGaveNoResult(measurement_, conclusion));
  }

  void abandon() {
    const bool mayYetAppear = measurement_.dispatch.runId == 0 && !surelyHasNoRun();
    if (mayYetAppear && measurement_.dispatch.runId == 0) return;  // Looking may have found it.
    // It ends first, so that no new request comes to share a run that may have been cancelled.
    end(State::cancelled, replies::cancelled(measurement_.order.sha));
    cancelRun();
  }

  // A run that goes on wastes only time, so failure is not retried.
  void cancelRun() const {
    try {
      if (const std::optional<std::string> path = runPath()) scope_.api.post(*path + "/cancel");
    } catch (const github::Error& error) {
      logInfo("workflow run not cancelled",
              {{"ticket", measurement_.ticket}, {"cause", error.what()}});
    }
  }

  const RepositoryScope& scope_;
  Measurement measurement_;
};

void driveMeasurement(const RepositoryScope& scope, int64_t id, bool askAboutRun) {
  const std::optional<Measurement> measurement = scope.ledger.find<Measurement>(id);
  if (!measurement || !measurement->isUnderWay()) return;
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
