#include "bot/scheduler/reconcile.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "analysis/support/error.hpp"
#include "bot/handlers/deliveries.hpp"
#include "bot/operations/log.hpp"
#include "bot/operations/metrics.hpp"
#include "bot/operations/pause.hpp"
#include "bot/state/parts.hpp"

namespace benchwarmer::bot {
namespace {

// These two cost calls in proportion to the work in hand and to the number of repositories.
constexpr int64_t kPassesBetweenWatchingRuns = 10;
constexpr int64_t kPassesBetweenListings = 60;

constexpr UnixTime kLedgerMemorySeconds = 400 * 24 * 3600;
// A delivery can be listed some time after the time that it bears.
constexpr UnixTime kDeliveryOverlapSeconds = 600;
constexpr UnixTime kDeliveryMarkStepSeconds = 50;

void makePass(BotState& bot, int64_t number) {
  if (number % kPassesBetweenListings == 0) bot.nudgeInstallation(Task::Kind::listInstallations);
  bot.nudgeInstallation(Task::Kind::fetchMissedDeliveries);
  const bool watch = number % kPassesBetweenWatchingRuns == 0;
  for (const Measurement& measurement : bot.ledger.measurementsUnderWay()) {
    bot.nudge(watch ? Task::Kind::watchRun : Task::Kind::advanceMeasurement,
              measurement.repositoryId, measurement.id);
  }
  const std::vector<Request> requests = bot.ledger.unpostedRequests();
  for (const Request& request : requests) {
    bot.nudge(Task::Kind::advanceRequest, request.repositoryId, request.id);
  }
  for (const Branch& branch : bot.ledger.branchesWithUncheckedPush()) {
    bot.nudge(Task::Kind::checkTip, branch.id);
  }
  for (const Branch& branch : bot.ledger.branchesDueWeekly(currentTime())) {
    bot.nudge(Task::Kind::startWeekly, branch.id);
  }
  bot.nudgeSurveys();
  pruneParts(bot);
  setGauge({"bot_open_requests", "Requests not yet answered."},
           static_cast<double>(requests.size()));
}

struct MissedDelivery {
  int64_t attempt = 0;
  std::string id;
  std::string event;
};

// Newest first.
std::vector<MissedDelivery> listMissedDeliveries(BotState& bot, UnixTime since) {
  std::vector<MissedDelivery> missed;
  bot.app.asApp().forEachWhile("/app/hook/deliveries", "", [&](json::View attempt) {
    if (parseTimestamp(attempt["delivered_at"].view()).value_or(since) < since) return false;
    const MissedDelivery delivery{attempt["id"].integer(), attempt["guid"].string(),
                                  attempt["event"].string()};
    if (attempt["installation_id"] &&
        isEventOfInterest(delivery.event, attempt["action"].stringOr()) &&
        !bot.queue.knows(delivery.id)) {
      missed.push_back(delivery);
    }
    return true;
  });
  return missed;
}

void fetchDelivery(BotState& bot, const MissedDelivery& missed) {
  const auto attempt = bot.app.asApp().find(fmt::format("/app/hook/deliveries/{}", missed.attempt));
  try {
    if (attempt &&
        acceptDelivery(bot, missed.id, missed.event, (*attempt)["request"]["payload"].dump())) {
      logInfo("missed delivery fetched", {{"delivery", missed.id}, {"event", missed.event}});
    }
  } catch (const InputError& error) {
    logWarning("missed delivery is unreadable", {{"delivery", missed.id}, {"cause", error.what()}});
  }
}

}  // namespace

std::jthread startReconciling(BotState& bot) {
  return std::jthread([&bot](const std::stop_token& stop) {
    const std::chrono::duration<double> interval(bot.services.settings.reconcileSeconds);

    for (int64_t number = 0; !stop.stop_requested(); ++number) {
      setGauge({"bot_queued_jobs", "Jobs waiting or running."},
               static_cast<double>(bot.queue.size()));
      try {
        makePass(bot, number);
      } catch (const std::exception& error) {
        logError("periodic pass failed", {{"cause", error.what()}});
      }
      pauseFor(interval, stop);
    }
  });
}

void listInstallations(BotState& bot) {
  bot.app.refreshProfile();  // The App may have been given to another owner.
  const std::vector<int64_t> known = bot.ledger.installations();
  std::set<int64_t> all(known.begin(), known.end());
  bot.app.asApp().forEach("/app/installations", "", [&](json::View installation) {
    all.insert(installation["id"].integer());
  });
  for (const int64_t id : all) bot.nudgeInstallation(Task::Kind::syncInstallation, id);
  bot.ledger.forgetFinishedBefore(currentTime() - kLedgerMemorySeconds);
}

void fetchMissedDeliveries(BotState& bot) {
  const UnixTime now = currentTime();
  const UnixTime checkedUntil = bot.ledger.deliveriesCheckedUntil();
  std::vector<MissedDelivery> missed =
      listMissedDeliveries(bot, checkedUntil - kDeliveryOverlapSeconds);
  std::ranges::reverse(missed);
  for (const MissedDelivery& delivery : missed) {
    if (!bot.queue.knows(delivery.id)) fetchDelivery(bot, delivery);
  }
  if (now > checkedUntil + kDeliveryMarkStepSeconds) bot.ledger.setDeliveriesCheckedUntil(now);
}

}  // namespace benchwarmer::bot
