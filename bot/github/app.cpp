#include "bot/github/app.hpp"

#include <fmt/format.h>

namespace benchwarmer::github {
namespace {

constexpr UnixTime kTokenMarginSeconds = 300;

}  // namespace

App::App(std::string apiUrl, std::string appId, std::string_view privateKeyPem,
         size_t writesPerMinute)
    : apiUrl_(std::move(apiUrl)),
      appId_(std::move(appId)),
      key_(RsaKey::fromPrivatePem(privateKeyPem)),
      writesPerMinute_(writesPerMinute),
      appLimit_(std::make_shared<RateLimit>()) {}

Client App::asApp() const {
  return {apiUrl_,
          [this](const std::string& refused) { return refused.empty() ? signedJwt() : refused; },
          appLimit_};
}

Client App::asInstallation(int64_t installationId) {
  const std::lock_guard lock(mutex_);
  Access& access = installations_[installationId];
  if (!access.limit) access.limit = std::make_shared<RateLimit>(writesPerMinute_);
  const auto tokens = [this, installationId, &access](const std::string& refused) {
    const std::lock_guard renewing(access.mutex);
    if (access.token == refused || currentTime() > access.expiresAt - kTokenMarginSeconds) {
      renew(installationId, access);
    }
    return access.token;
  };
  return {apiUrl_, tokens, access.limit};
}

App::Profile App::profile() {
  if (std::optional<Profile> known = knownProfile()) return *known;
  return refreshProfile();
}

std::optional<App::Profile> App::knownProfile() {
  const std::lock_guard lock(mutex_);
  return profile_;
}

App::Profile App::refreshProfile() {
  const json::Document app = asApp().get("/app");
  const std::lock_guard lock(mutex_);
  profile_ = Profile{app["id"].integer(), app["owner"]["id"].integerOr(0),
                     app["slug"].string() + "[bot]", app["html_url"].stringOr()};
  return *profile_;
}

bool App::postsAs(const std::string& login) {
  return login == profile().botLogin ||
         (login.ends_with("[bot]") && login == refreshProfile().botLogin);
}

std::string App::signedJwt() const {
  const UnixTime now = currentTime();
  json::Writer claims;
  claims.beginObject().field("iat", now - 60).field("exp", now + 480).field("iss", appId_);
  const std::string message = encodeBase64Url(R"({"alg":"RS256","typ":"JWT"})") + "." +
                              encodeBase64Url(claims.endObject().str());
  return message + "." + encodeBase64Url(key_.sign(message));
}

void App::renew(int64_t installationId, Access& access) const {
  // A limit met here holds back this installation alone.
  const Client minter(apiUrl_, signedJwt());
  try {
    const json::Document answer =
        minter.post(fmt::format("/app/installations/{}/access_tokens", installationId));
    access.token = answer["token"].string();
    access.expiresAt = parseTimestamp(answer["expires_at"].view()).value_or(0);
  } catch (const Error& error) {
    // Its 403 or 404 must not pass for the answer to the call that needed the token.
    throw Error(fmt::format("no token for installation {}: {}", installationId, error.what()), 401,
                error.retryAt);
  }
}

}  // namespace benchwarmer::github
