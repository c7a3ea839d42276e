#include "tests/fake_github/api.hpp"

// The App itself, its installations and the people who signed in to it.
namespace benchwarmer::fake {
namespace {

const Installation& installationInPath(const Exchange& exchange) {
  for (const auto& [owner, installation] : exchange.world.installations) {
    if (installation.id == exchange.number()) return installation;
  }
  throw Refusal();
}

Response mintToken(Exchange& exchange) {
  World& world = exchange.world;
  const Installation& installation = installationInPath(exchange);
  if (installation.suspended) throw Refusal(403, "This installation has been suspended");
  Token token{Token::Kind::installation, world.botLogin(), installation.owner};
  if (!exchange.body["permissions"]) token.permissions = world.app.permissions;
  for (const auto& [name, level] : exchange.body["permissions"].members()) {
    const std::string granted = lookUp(world.app.permissions, std::string(name));
    if (granted != "write" && granted != level.view()) {
      throw Refusal(422, "The permissions requested are not granted to this installation.");
    }
    token.permissions[std::string(name)] = level.string();
  }
  token.permissions["metadata"] = "read";
  for (const json::View id : exchange.body["repository_ids"].items()) {
    token.repositories.insert(id.integer());
  }
  return reply(Object{{"token", world.newToken("ghs_", token)},
                      {"expires_at", formatTimestamp(currentTime() + world.tokenSeconds)}},
               201);
}

Response coveredRepositories(const Exchange& exchange, const std::string& owner) {
  return exchange.pageOf(
      exchange.world.repositories,
      [&](const auto& entry) {
        return covers(exchange.world, exchange.token, entry.second) && entry.second.owner == owner;
      },
      [](const World& world, const auto& entry) { return repositoryJson(world, entry.second); },
      "repositories");
}

Response listInstallations(Exchange& exchange) {
  const World& world = exchange.world;
  const bool forUser = exchange.token.kind == Token::Kind::user;
  const auto visible = [&](const auto& entry) {
    return !forUser ||
           std::any_of(world.repositories.begin(), world.repositories.end(), [&](const auto& held) {
             return held.second.owner == entry.first && covers(world, exchange.token, held.second);
           });
  };
  return exchange.pageOf(
      world.installations, visible,
      [](const World& from, const auto& entry) { return installationJson(from, entry.second); },
      forUser ? "installations" : "");
}

Response listDeliveries(Exchange& exchange) {
  const std::string wanted = exchange.parameter("status");
  std::vector<const Delivery*> listed;
  for (const Delivery& delivery : exchange.world.deliveries) {
    if (!delivery.status) continue;
    // A delivery that found no one is neither.
    const char* outcome = *delivery.status >= 400   ? "failure"
                          : *delivery.status >= 200 ? "success"
                                                    : "";
    if (wanted.empty() || wanted == outcome) listed.push_back(&delivery);
  }
  std::reverse(listed.begin(), listed.end());
  return exchange.page(
      listed.size(), [&](size_t index) { return Json(deliveryJson(*listed[index])); }, "",
      "cursor");
}

const Delivery& deliveryInPath(const Exchange& exchange) {
  for (const Delivery& delivery : exchange.world.deliveries) {
    if (delivery.id == exchange.number()) return delivery;
  }
  throw Refusal();
}

Response getDelivery(Exchange& exchange) {
  const Delivery& delivery = deliveryInPath(exchange);
  const Object headers{{"X-GitHub-Event", delivery.event}, {"X-GitHub-Delivery", delivery.guid}};
  return reply(
      deliveryJson(delivery) +
      Object{{"request", Object{{"headers", headers}, {"payload", Json::raw(delivery.payload)}}},
             {"response", alike("headers payload", nullptr)}});
}

Response hookSettings(Exchange& exchange) {
  const World& world = exchange.world;
  const std::string url =
      world.app.webhookUrl.empty() ? world.serverUrl + "/webhook" : world.app.webhookUrl;
  return reply(Object{
      {"url", url}, {"content_type", "json"}, {"secret", "********"}, {"insecure_ssl", "0"}});
}

Response convertManifest(Exchange& exchange) {
  World& world = exchange.world;
  const auto entry = world.manifests.extract(exchange.wildcards[0]);
  if (!entry) throw Refusal();
  const json::Document manifest(entry.mapped());
  App& app = world.app;
  app.webhookUrl = manifest["hook_attributes"]["url"].stringOr();
  app.isPublic = manifest["public"].booleanOr(false);
  app.permissions = {{"metadata", "read"}};
  app.events.clear();
  app.callbackUrls.clear();
  for (const auto& [name, level] : manifest["default_permissions"].members()) {
    app.permissions[std::string(name)] = level.string();
  }
  for (const json::View event : manifest["default_events"].items()) {
    app.events.push_back(event.string());
  }
  for (const json::View url : manifest["callback_urls"].items()) {
    app.callbackUrls.push_back(url.string());
  }
  return reply(appJson(world) + Object{{"pem", world.appKey.pem()},
                                       {"webhook_secret", app.webhookSecret},
                                       {"client_id", app.clientId},
                                       {"client_secret", app.clientSecret}},
               201);
}

Response signedInUser(Exchange& exchange) {
  return reply(userJson(exchange.world, exchange.token.login) +
               alike("bio blog company email hireable location name", nullptr) +
               alike("followers following public_gists public_repos", 0) +
               alike("created_at updated_at", formatTimestamp(currentTime())) +
               Object{{"user_view_type", "public"}});
}

}  // namespace

std::vector<Route> appRoutes() {
  return {
      {"GET", "/app", "app", [](Exchange& e) { return reply(appJson(e.world)); }},
      {"GET", "/app/installations", "app", listInstallations},
      {"GET", "/app/installations/*", "app",
       [](Exchange& e) { return reply(installationJson(e.world, installationInPath(e))); }},
      {"POST", "/app/installations/*/access_tokens", "app", mintToken},
      {"GET", "/app/hook/config", "app", hookSettings},
      {"GET", "/app/hook/deliveries", "app", listDeliveries},
      {"GET", "/app/hook/deliveries/*", "app", getDelivery},
      {"POST", "/app-manifests/*/conversions", "anyone", convertManifest},
      {"GET", "/installation/repositories", "installation",
       [](Exchange& e) { return coveredRepositories(e, e.token.owner); }},
      {"GET", "/user", "user", signedInUser},
      {"GET", "/user/installations", "user", listInstallations},
      {"GET", "/user/installations/*/repositories", "user",
       [](Exchange& e) { return coveredRepositories(e, installationInPath(e).owner); }},
  };
}

}  // namespace benchwarmer::fake
