#include "bot/state/parts.hpp"

#include "storage/system/files.hpp"

namespace benchwarmer::bot {
namespace {

constexpr const char* kPartExtension = ".tgz";

fs::path partsFolder(const BotState& bot) {
  return stateDirectory(bot.services.settings.dataDirectory) / "parts";
}

}  // namespace

fs::path partFile(const BotState& bot, const Measurement& measurement) {
  return partsFolder(bot) / (measurement.ticket + kPartExtension);
}

void pruneParts(BotState& bot) {
  for (const fs::path& file : filesBelow(partsFolder(bot), kPartExtension)) {
    const std::optional<Measurement> measurement = bot.ledger.measurementWithTicket(file.stem());
    if (!measurement || bot.ledger.unpostedRequestsNeeding(measurement->id).empty()) {
      fs::remove(file);
    }
  }
}

}  // namespace benchwarmer::bot
