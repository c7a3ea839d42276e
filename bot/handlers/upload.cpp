#include "bot/handlers/upload.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/support/error.hpp"
#include "analysis/support/text.hpp"
#include "bot/requests/workflow_runs.hpp"
#include "bot/state/parts.hpp"

namespace benchwarmer::bot {
namespace {

github::WorkflowIdentity identifyUploader(BotState& bot, const std::string& bearer) {
  try {
    github::WorkflowIdentity identity = bot.oidc.verify(bearer);
    const std::string& audience = bot.services.settings.baseUrl;
    if (identity.audience != audience) throw InputError("its audience is not " + audience);
    return identity;
  } catch (const InputError& error) {
    throw http::Error(401, fmt::format("the OIDC token is not valid: {}", error.what()));
  }
}

// The upload can overtake the answer to the dispatch, and that answer can be lost.
bool isRunOf(BotState& bot, const Measurement& measurement, const InstalledRepository& repository,
             int64_t runId) {
  if (runId == measurement.dispatch.runId) return true;
  const std::optional<std::string> actions = actionsPath(bot.ledger, measurement);
  if (!actions) return false;
  const auto run = bot.app.asInstallation(repository.installation)
                       .find(fmt::format("{}/runs/{}", *actions, runId));
  return run && ticketOfRun(bot, run->root()) == measurement.ticket;
}

UploadGrant grantFor(BotState& bot, const github::WorkflowIdentity& identity,
                     const std::string& fullName, const std::string& commit) {
  std::vector<Measurement> candidates = bot.ledger.measurementsOf(commit);
  std::partition(candidates.begin(), candidates.end(), [&](const Measurement& measurement) {
    return measurement.dispatch.runId == identity.runId;
  });
  for (const Measurement& measurement : candidates) {
    if (measurement.dispatch.hostId != identity.repositoryId) continue;
    if (toLower(measurement.dispatch.target) != toLower(fullName)) continue;
    const auto repository = bot.ledger.find<InstalledRepository>(measurement.repositoryId);
    if (!repository || !isRunOf(bot, measurement, *repository, identity.runId)) continue;
    return {factsForUpload(*repository), measurement.order.trusted,
            measurement.order.givesRun() ? std::filesystem::path() : partFile(bot, measurement)};
  }
  throw http::Error(403, "this workflow run was not dispatched to measure that commit");
}

}  // namespace

std::optional<UploadGrant> authoriseUpload(BotState& bot, const std::string& bearer,
                                           const std::string& fullName, const std::string& commit) {
  if (std::ranges::count(bearer, '.') != 2) return std::nullopt;
  try {
    return grantFor(bot, identifyUploader(bot, bearer), fullName, commit);
  } catch (const github::Error& error) {
    throw http::Error(503, fmt::format("the token cannot be checked now: {}", error.what()));
  }
}

void handleUpload(BotState& bot, int64_t repositoryId, const std::string& commit) {
  for (const Measurement& measurement : bot.ledger.measurementsOf(commit)) {
    if (!measurement.isUnderWay() || measurement.repositoryId != repositoryId) continue;
    bot.nudge(Task::Kind::advanceMeasurement, measurement.repositoryId, measurement.id);
  }
}

}  // namespace benchwarmer::bot
