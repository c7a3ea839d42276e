#include <fmt/format.h>

#include "analysis/support/text.hpp"
#include "storage/system/digest.hpp"
#include "tests/fake_github/api.hpp"

// What GitHub serves outside its REST API: registration, signing in and OIDC.
namespace benchwarmer::fake {
namespace {

Response sendBack(const Exchange& exchange, const std::string& url, const std::string& outcome) {
  const std::string location =
      fmt::format("{}{}{}&state={}", url, url.find('?') == std::string::npos ? '?' : '&', outcome,
                  percentEncode(exchange.parameter("state")));
  return {302, "", {{"Location", location}}};
}

// The admin presses "Create" at once.
Response registerApp(Exchange& exchange) {
  const std::string text = lookUp(parseForm(exchange.request.body), "manifest");
  const json::Document manifest(text);
  if (!manifest["url"]) throw Refusal(422, "url wasn't supplied");
  for (const json::View event : manifest["default_events"].items()) {
    if (event.view().starts_with("installation")) throw Refusal(422, "Default events unsupported");
  }
  World& world = exchange.world;
  world.app.owner = exchange.wildcards.empty() ? world.browserUser : exchange.wildcards[0];
  const std::string code = randomToken(20);
  world.manifests[code] = text;
  return sendBack(exchange, manifest["redirect_url"].string(), "code=" + code);
}

Response askConsent(Exchange& exchange) {
  World& world = exchange.world;
  if (exchange.parameter("client_id") != world.app.clientId) throw Refusal();
  if (!world.app.isPublic && world.outsiders.contains(world.browserUser)) throw Refusal();
  const auto& allowed = world.app.callbackUrls;
  std::string redirect = exchange.parameter("redirect_uri");
  if (redirect.empty()) redirect = allowed.at(0);
  if (!allowed.empty() && std::count(allowed.begin(), allowed.end(), redirect) == 0) {
    throw Refusal(400, "The redirect_uri is not associated with this application.");
  }
  const std::string challenge = exchange.parameter("code_challenge");
  if (!challenge.empty() && exchange.parameter("code_challenge_method") != "S256") {
    throw Refusal(400, "The code_challenge_method must be S256.");
  }
  if (world.browserUser.empty()) return sendBack(exchange, redirect, "error=access_denied");
  const std::string code = randomToken(10);
  world.signIns[code] = {world.browserUser, challenge, redirect};
  return sendBack(exchange, redirect, "code=" + code);
}

Strings fieldsOf(const Exchange& exchange) {
  Strings fields = exchange.query;
  if (lookUp(exchange.request.headers, "content-type").starts_with("application/json")) {
    const json::Document body(exchange.request.body);
    for (const auto& [name, value] : body.root().members()) {
      fields[std::string(name)] = value.string();
    }
  } else {
    fields.merge(parseForm(exchange.request.body));
  }
  return fields;
}

// Failures are 200 too, and the answer is a form unless JSON is asked for.
Response redeemCode(Exchange& exchange) {
  World& world = exchange.world;
  Strings fields = fieldsOf(exchange);
  const auto result = [&](const std::string& name, const std::string& value) {
    if (!exchange.accepts("json")) return Response{200, name + "=" + value};
    if (name == "error") return reply(Object{{name, value}});
    return reply(
        Object{{name, value}, {"token_type", "bearer"}, {"expires_in", world.tokenSeconds}});
  };
  if (fields["client_id"] != world.app.clientId ||
      fields["client_secret"] != world.app.clientSecret) {
    return result("error", "incorrect_client_credentials");
  }
  const auto entry = world.signIns.extract(fields["code"]);
  if (!entry) return result("error", "bad_verification_code");
  const SignIn& signIn = entry.mapped();
  if (!signIn.challenge.empty() && signIn.challenge != pkceChallenge(fields["code_verifier"])) {
    return result("error", "invalid_grant");
  }
  if (fields.contains("redirect_uri") && fields["redirect_uri"] != signIn.redirect) {
    return result("error", "redirect_uri_mismatch");
  }
  return result("access_token", world.newToken("ghu_", {Token::Kind::user, signIn.user, "",
                                                        world.app.permissions}));
}

Response issueIdToken(Exchange& exchange) {
  if (exchange.token.kind != Token::Kind::idTokenRequest) throw Refusal(401, "Bad credentials");
  const World& world = exchange.world;
  return reply(Object{{"value", world.idToken(world.runs.at(exchange.token.runId),
                                              exchange.parameter("audience"))}});
}

}  // namespace

std::vector<Route> webRoutes() {
  return {
      {"POST", "/settings/apps/new", "anyone", registerApp},
      {"POST", "/organizations/*/settings/apps/new", "anyone", registerApp},
      {"GET", "/login/oauth/authorize", "anyone", askConsent},
      {"POST", "/login/oauth/access_token", "anyone", redeemCode},
      {"GET", "/_services/token/.well-known/jwks", "anyone",
       [](Exchange& e) {
         if (e.accepts("vnd.github")) throw Refusal(406, "Not Acceptable");
         return Response{200, e.world.oidcKey.jwks()};
       }},
      {"GET", "/_services/id-token", "anyone", issueIdToken},
  };
}

}  // namespace benchwarmer::fake
