#include "bot/login/github_sign_in.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/hex.hpp>

#include "bot/github/crypto.hpp"
#include "bot/web/urls.hpp"
#include "storage/system/digest.hpp"

namespace benchwarmer {
namespace {

constexpr UnixTime kAttemptSeconds = 3600;

struct Attempt {
  std::string browserSecret;
  std::string nonce;
  std::string returnPath;

  // "NONCE.SIGNATURE/the/path"
  std::string state() const {
    return nonce + "." + hmacSha256(browserSecret, "state " + nonce + returnPath) + returnPath;
  }
  std::string verifier() const { return hmacSha256(browserSecret, "verifier " + nonce); }
  std::string challenge() const {
    return github::encodeBase64Url(boost::algorithm::unhex(sha256(verifier())));
  }
};

// Without one, GitHub uses the App's first.
std::string callbackUrl(const ServerSettings& settings) {
  return settings.baseUrl.empty() ? "" : settings.baseUrl + "/-/login/done";
}

std::shared_ptr<Session> redeemCode(const Services& services, const std::string& code,
                                    const Attempt& attempt) {
  const ServerSettings& settings = services.settings;
  const auto app = services.app.get();
  const std::string form = web::queryString({{"client_id", app->clientId},
                                             {"client_secret", app->clientSecret},
                                             {"code", code},
                                             {"code_verifier", attempt.verifier()},
                                             {"redirect_uri", callbackUrl(settings)}});
  const github::HttpResponse reply = github::exchange(
      {"POST",
       settings.githubWebUrl + "/login/oauth/access_token",
       {"Accept: application/json", "Content-Type: application/x-www-form-urlencoded"},
       form.substr(1)});
  if (reply.status != 200) {
    throw github::Error(fmt::format("status {}", reply.status), reply.status);
  }
  const json::Document grant(reply.body);
  if (!grant["access_token"]) throw github::Error(grant["error"].stringOr(), reply.status);
  auto session = std::make_shared<Session>();
  session->user = std::make_unique<GitHubUser>(
      github::Client(settings.githubApiUrl, grant["access_token"].string()));
  session->expiresAt =
      currentTime() + std::min(kSessionSeconds, grant["expires_in"].integerOr(kSessionSeconds));
  return session;
}

}  // namespace

http::Response beginGitHubSignIn(const Services& services, const Sessions& sessions,
                                 const http::IncomingRequest& request) {
  const std::string known = sessions.cookie(request, "attempt");
  const Attempt attempt{known.empty() ? randomToken() : known, randomToken(16),
                        sessions.returnPathOf(request)};
  const std::string query = web::queryString({{"client_id", services.app.get()->clientId},
                                              {"redirect_uri", callbackUrl(services.settings)},
                                              {"state", attempt.state()},
                                              {"code_challenge", attempt.challenge()},
                                              {"code_challenge_method", "S256"}});
  auto response =
      http::redirectTo(services.settings.githubWebUrl + "/login/oauth/authorize" + query);
  sessions.setCookie(response, "attempt", attempt.browserSecret, kAttemptSeconds);
  return response;
}

std::string pathAskedFor(const http::IncomingRequest& request) {
  const std::string_view state = request.query("state");
  return localPath(state.substr(std::min(state.find('/'), state.size())));
}

std::shared_ptr<Session> finishGitHubSignIn(const Services& services, const Sessions& sessions,
                                            const http::IncomingRequest& request) {
  const std::string& state = request.query("state");
  const Attempt attempt{sessions.cookie(request, "attempt"), state.substr(0, state.find('.')),
                        pathAskedFor(request)};
  if (attempt.browserSecret.empty() || !secretsEqual(state, attempt.state())) {
    throw http::Error(400, "This browser did not start that sign-in, or it took over an hour.");
  }
  if (request.query("code").empty()) throw http::Error(403, "Signing in was declined on GitHub.");
  try {
    return redeemCode(services, request.query("code"), attempt);
  } catch (const github::Error& error) {
    throw http::Error(502, fmt::format("GitHub did not complete the sign-in: {}", error.what()));
  }
}

}  // namespace benchwarmer
