#include "bot/handlers/handlers.hpp"

namespace benchwarmer::bot {

void handleInstallationChange(BotState& bot, const Delivery& delivery) {
  const int64_t repositoryId = delivery.payload["repository"]["id"].integerOr(0);
  if (repositoryId != 0 && delivery.payload["action"].view() == "deleted") {
    bot.services.store.removeRepository(repositoryId);
  }
  // A transfer is told only to the new owner's installation.
  if (const auto known = bot.ledger.find<InstalledRepository>(repositoryId)) {
    bot.nudgeInstallation(Task::Kind::syncInstallation, known->installation);
  }
  bot.nudgeInstallation(Task::Kind::syncInstallation,
                        delivery.payload["installation"]["id"].integer());
}

}  // namespace benchwarmer::bot
