#include "bot/handlers/deliveries.hpp"

#include <algorithm>
#include <array>

#include "bot/handlers/handlers.hpp"
#include "bot/operations/log.hpp"
#include "bot/state/owners.hpp"

namespace benchwarmer::bot {
namespace {

struct EventRoute {
  std::string_view event;
  std::string_view action;                                   // Empty for any.
  void (*handler)(const RepositoryScope&, const Delivery&);  // Null for handleInstallationChange().
};

constexpr auto kEventRoutes = std::to_array<EventRoute>({
    {"issue_comment", "created", handleIssueComment},
    {"push", "", handlePush},
    {"pull_request", "opened", handlePullRequest},
    {"pull_request", "reopened", handlePullRequest},
    {"pull_request", "synchronize", handlePullRequest},
    {"check_run", "rerequested", handleRerun},
    {"check_run", "requested_action", handleRerun},
    {"check_suite", "rerequested", handleRerun},
    {"workflow_run", "in_progress", handleWorkflowRun},
    {"workflow_run", "completed", handleWorkflowRun},
    {"installation", "", nullptr},
    {"installation_repositories", "", nullptr},
    {"installation_target", "", nullptr},
    {"repository", "", nullptr},
});

const EventRoute* routeOf(std::string_view event, std::string_view action) {
  const auto* route = std::ranges::find_if(kEventRoutes, [&](const EventRoute& candidate) {
    return candidate.event == event && (candidate.action.empty() || candidate.action == action);
  });
  return route == kEventRoutes.end() ? nullptr : route;
}

// What must not wait its turn in the queue.
void actAtOnce(BotState& bot, json::View payload) {
  const json::View repository = payload["repository"];
  if (repository["private"].booleanOr(false)) {
    bot.installations.notePrivate(repository["id"].integer());
  }
  if (payload["action"].stringOr() == "synchronize") {
    const json::View pull = payload["pull_request"];
    bot.ledger.recordPush(
        repository["id"].integer(), static_cast<int>(pull["number"].integer()),
        {pull["head"]["sha"].string(), parseTimestamp(pull["updated_at"].view()).value_or(0)});
  }
}

// Where the event and the ledger disagree, either may be the stale one, so GitHub is asked.
std::optional<InstalledRepository> repositoryOfEvent(BotState& bot, Lane lane, json::View object) {
  auto known = bot.ledger.find<InstalledRepository>(lane.number);
  if (!known && !servesAccount(bot.services.settings, bot.app, bot.ledger, object["owner"])) {
    return std::nullopt;
  }
  if (!known || known->installation != lane.group || !describesAsKnown(object, *known)) {
    bot.installations.sync(lane.group);
    known = bot.ledger.find<InstalledRepository>(lane.number);
  }
  if (!known || known->installation != lane.group || known->archived) return std::nullopt;
  return known;
}

}  // namespace

bool isEventOfInterest(std::string_view event, std::string_view action) {
  return routeOf(event, action) != nullptr;
}

bool acceptDelivery(BotState& bot, const std::string& id, const std::string& event,
                    std::string payload) {
  const json::Document parsed(payload);
  const EventRoute* route = routeOf(event, parsed["action"].stringOr());
  const int64_t installation = parsed["installation"]["id"].integerOr(0);
  if (route == nullptr || installation == 0 || bot.queue.knows(id)) return false;
  const int64_t lane = route->handler != nullptr ? parsed["repository"]["id"].integer() : 0;
  actAtOnce(bot, parsed.root());
  return bot.queue.add({id, event, std::move(payload)}, {installation, lane});
}

void handleDelivery(BotState& bot, const QueuedDelivery& queued, Lane lane) {
  const json::Document payload(queued.payload);
  const Delivery delivery{queued.id, payload.root()};
  const EventRoute* route = routeOf(queued.event, payload["action"].stringOr());
  if (route == nullptr) return;
  if (route->handler == nullptr) {
    handleInstallationChange(bot, delivery);
  } else if (auto repository = repositoryOfEvent(bot, lane, payload["repository"])) {
    route->handler(RepositoryScope(bot, std::move(*repository)), delivery);
  }
  logInfo("delivery handled", {{"delivery", queued.id}, {"event", queued.event}});
}

}  // namespace benchwarmer::bot
