#include <algorithm>

#include "bot/handlers/deliveries.hpp"
#include "bot/operations/log.hpp"
#include "bot/operations/metrics.hpp"

namespace benchwarmer::bot {
namespace {

constexpr MetricName kDeliveriesReceived{"bot_deliveries_total", "Signed webhook deliveries."};

// The id goes into logs and markers.
bool isDeliveryId(const std::string& id) {
  const auto allowed = [](unsigned char c) { return std::isalnum(c) != 0 || c == '-'; };
  return !id.empty() && id.size() <= 100 && std::ranges::all_of(id, allowed);
}

}  // namespace

http::Response receiveWebhook(BotState& bot, const http::IncomingRequest& request) {
  const std::string& signature = request.header("x-hub-signature-256");
  if (signature.empty()) throw http::Error(401, "X-Hub-Signature-256 is missing");
  if (!github::isSignedWebhook(bot.webhookSecret, request.body, signature)) {
    throw http::Error(401, "X-Hub-Signature-256 does not match the webhook secret");
  }
  const std::string& id = request.header("x-github-delivery");
  const std::string& event = request.header("x-github-event");
  if (!isDeliveryId(id) || event.empty()) {
    throw http::Error(400, "a delivery needs X-GitHub-Delivery and X-GitHub-Event");
  }
  std::string payload = request.body.starts_with("payload=")
                            ? http::parseForm(request.body)["payload"]
                            : request.body;
  const char* result = acceptDelivery(bot, id, event, std::move(payload)) ? "queued" : "ignored";
  countEvent(kDeliveriesReceived, {{"result", result}});
  logInfo("delivery received",
          {{"request", request.id}, {"delivery", id}, {"event", event}, {"result", result}});
  return http::textResponse(200, result);
}

}  // namespace benchwarmer::bot
