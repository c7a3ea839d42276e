#include "bot/handlers/handlers.hpp"
#include "bot/requests/workflow_runs.hpp"

namespace benchwarmer::bot {

// The run may be measuring another repository, whose own lane must act on it.
void handleWorkflowRun(const RepositoryScope& scope, const Delivery& delivery) {
  const std::string ticket = ticketOfRun(scope.bot, delivery.payload["workflow_run"]);
  const std::optional<Measurement> measurement = scope.ledger.measurementWithTicket(ticket);
  if (!measurement || measurement->ended()) return;
  scope.bot.nudge(Task::Kind::watchRun, measurement->repositoryId, measurement->id);
}

}  // namespace benchwarmer::bot
