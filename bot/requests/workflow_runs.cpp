#include "bot/requests/workflow_runs.hpp"

#include <fmt/format.h>

#include <array>

#include "analysis/support/text.hpp"
#include "bot/state/runners.hpp"

namespace benchwarmer::bot {
namespace {

// `WORK [K/N [MODULE,...]]`, which bench.sh turns into flags. An ordinary job has no mode.
std::string modeInput(const Order& order) {
  // In the order of Order::Work.
  constexpr std::array kWords = {"changes", "full", "weekly", "first-look", "fix", "reach"};
  const char* work = kWords.at(static_cast<size_t>(order.work));
  if (order.shards == 0) return order.work == Order::Work::incremental ? "" : work;
  const std::string shard = fmt::format("{} {}/{}", work, order.shard, order.shards);
  return order.again.empty() ? shard : shard + " " + order.again;
}

}  // namespace

std::string dispatchBody(const RepositoryScope& scope, const Measurement& measurement,
                         const InstalledRepository& host) {
  const std::vector<std::string> digests =
      scope.store.trustedCacheDigests(scope.stored(), startOf(measurement.order));
  json::Writer body;
  body.beginObject().field("ref", host.defaultBranch).field("return_run_details", true);
  body.key("inputs")
      .beginObject()
      .field("request", measurement.ticket)
      .field("server", scope.bot.services.settings.baseUrl)
      .field("repository", measurement.dispatch.target)
      .field("sha", measurement.order.sha)
      .field("base", measurement.order.base)
      .field("trusted", measurement.order.trusted ? "true" : "false")
      .field("mode", modeInput(measurement.order))
      .field("runs_on", json::Writer().value(runnerLabelsOf(measurement)).str())
      .field("config", measurement.order.config)
      .field("cache_digests", fmt::to_string(fmt::join(digests, ",")));
  return body.endObject().endObject().str();
}

std::string ticketOfRun(BotState& bot, json::View run) {
  const std::string title = run["display_title"].stringOr();
  std::string_view ticket = title;
  if (!consumePrefix(ticket, "Benchwarmer ")) return "";
  // Anyone who can write may start a run of that name, with other inputs.
  return bot.app.postsAs(run["actor"]["login"].stringOr()) ? std::string(ticket) : "";
}

std::optional<std::string> actionsPath(Ledger& ledger, const Measurement& measurement) {
  const auto host = ledger.find<InstalledRepository>(measurement.dispatch.hostId);
  if (!host) return std::nullopt;
  return fmt::format("/repos/{}/actions", host->fullName());
}

}  // namespace benchwarmer::bot
