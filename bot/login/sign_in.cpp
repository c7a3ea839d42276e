#include "bot/login/sign_in.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/hex.hpp>

#include "analysis/support/text.hpp"
#include "bot/github/crypto.hpp"
#include "bot/login/session.hpp"
#include "bot/web/urls.hpp"
#include "bot/web/view/page.hpp"
#include "storage/system/digest.hpp"
#include "storage/system/lru_cache.hpp"

namespace benchwarmer {
namespace {

constexpr UnixTime kSessionSeconds = UnixTime{8} * 3600;
constexpr UnixTime kAttemptSeconds = 600;
constexpr size_t kMaxSessions = 10'000;
constexpr size_t kMaxReturnPathBytes = 1200;

// Browsers read "//host" and "/\host" as other sites.
bool isPathOnThisServer(std::string_view path) {
  const bool printable = std::all_of(path.begin(), path.end(), [](char c) {
    const auto byte = static_cast<unsigned char>(c);
    return byte > ' ' && byte < 0x7F && byte != '\\';
  });
  return printable && path.starts_with('/') && !path.starts_with("//") &&
         path.size() <= kMaxReturnPathBytes;
}

// Kept in a cookie, so that starting to sign in costs the server no memory.
struct Attempt {
  std::string verifier;
  std::string returnPath;

  std::string state() const { return hmacSha256(verifier, "state"); }
  std::string challenge() const {
    return github::encodeBase64Url(boost::algorithm::unhex(sha256(verifier)));
  }
};

class SignIn {
 public:
  explicit SignIn(const web::Site& site) : site_(site), settings_(site.services.settings) {}

  std::shared_ptr<Session> sessionOf(const http::IncomingRequest& request) {
    const auto found = sessions_.find(sha256(request.cookie(cookieName("session"))));
    return found && (*found)->isOpen() ? *found : nullptr;
  }

  http::Response begin(const http::IncomingRequest& request) const {
    const Attempt attempt{randomToken(), returnPathOf(request)};
    const std::string query = web::queryString({{"client_id", app()->clientId},
                                                {"redirect_uri", callbackUrl()},
                                                {"state", attempt.state()},
                                                {"code_challenge", attempt.challenge()},
                                                {"code_challenge_method", "S256"}});
    auto response = http::redirectTo(settings_.githubWebUrl + "/login/oauth/authorize" + query);
    setCookie(response, "attempt", attempt.verifier + ":" + percentEncode(attempt.returnPath),
              kAttemptSeconds);
    return response;
  }

  http::Response finish(const http::IncomingRequest& request) {
    const std::string cookie = request.cookie(cookieName("attempt"));
    const std::vector<std::string_view> parts = split(cookie, ':');
    const Attempt attempt{std::string(parts.front()), http::percentDecode(parts.back())};
    if (attempt.verifier.empty() || !secretsEqual(request.query("state"), attempt.state())) {
      throw http::Error(
          400, "This browser did not start that sign-in, or took over ten minutes. Sign in again.");
    }
    if (request.query("code").empty()) throw http::Error(403, "Signing in was declined on GitHub.");
    const std::string id = randomToken();
    sessions_.insert(sha256(id), openSession(request.query("code"), attempt), 1);
    auto response = http::redirectTo(localUrl(attempt.returnPath));
    setCookie(response, "attempt", "", 0);
    setCookie(response, "session", id, kSessionSeconds);
    return response;
  }

  http::Response signOut(const http::IncomingRequest& request) {
    auto response = http::redirectTo(localUrl("/"));
    if (const auto session = sessionOf(request)) {
      session->close();
      setCookie(response, "session", "", 0);
    }
    return response;
  }

 private:
  std::shared_ptr<const AppCredentials> app() const {
    auto credentials = site_.services.app.get();
    if (!credentials || credentials->clientSecret.empty()) {
      throw http::Error(
          404, "This server has no sign-in. `benchwarmer-server doctor` says how to add it.");
    }
    return credentials;
  }

  // Without one, GitHub uses the App's first.
  std::string callbackUrl() const {
    return settings_.baseUrl.empty() ? "" : settings_.baseUrl + "/-/login/done";
  }

  std::string localUrl(const std::string& path) const {
    return settings_.rootPath() + (isPathOnThisServer(path) ? path : "/");
  }

  // The pages' own link has no `next`, so that a 404 reads the same at every address.
  std::string returnPathOf(const http::IncomingRequest& request) const {
    std::string_view path = request.query("next");
    if (std::string_view referrer = request.header("referer");
        path.empty() && consumePrefix(referrer, settings_.baseUrl) &&
        !referrer.starts_with("/-/")) {
      path = referrer;
    }
    return std::string(isPathOnThisServer(path) ? path : "/");
  }

  std::shared_ptr<Session> openSession(const std::string& code, const Attempt& attempt) const {
    const std::string form = web::queryString({{"client_id", app()->clientId},
                                               {"client_secret", app()->clientSecret},
                                               {"code", code},
                                               {"code_verifier", attempt.verifier},
                                               {"redirect_uri", callbackUrl()}});
    try {
      const github::HttpResponse reply = github::exchange(
          {"POST",
           settings_.githubWebUrl + "/login/oauth/access_token",
           {"Accept: application/json", "Content-Type: application/x-www-form-urlencoded"},
           form.substr(1)});
      if (reply.status != 200) {
        throw github::Error(fmt::format("status {}", reply.status), reply.status);
      }
      const json::Document grant(reply.body);
      if (!grant["access_token"]) throw github::Error(grant["error"].stringOr(), reply.status);
      return std::make_shared<Session>(
          github::Client(settings_.githubApiUrl, grant["access_token"].string()),
          currentTime() +
              std::min(kSessionSeconds, grant["expires_in"].integerOr(kSessionSeconds)));
    } catch (const github::Error& error) {
      throw http::Error(502, fmt::format("GitHub did not complete the sign-in: {}", error.what()));
    }
  }

  bool usesHttps() const { return settings_.baseUrl.starts_with("https://"); }

  // The prefix keeps other hosts of the domain from planting the cookie.
  std::string cookieName(std::string_view purpose) const {
    return fmt::format("{}benchwarmer_{}", usesHttps() ? "__Host-" : "", purpose);
  }

  void setCookie(http::Response& response, std::string_view purpose, std::string_view value,
                 UnixTime seconds) const {
    response.headers.emplace_back(
        "Set-Cookie",
        fmt::format("{}={}; Path=/; Max-Age={}; HttpOnly; SameSite=Lax{}", cookieName(purpose),
                    value, seconds, usesHttps() ? "; Secure" : ""));
  }

  const web::Site& site_;
  const ServerSettings& settings_;
  LruCache<std::string, std::shared_ptr<Session>> sessions_{kMaxSessions};  // By the cookie's hash.
};

}  // namespace

void addSignIn(web::Site& site) {
  const auto signIn = std::make_shared<SignIn>(site);
  http::Router& router = site.services.router;
  router.get("/-/login", web::withErrorPage(site, std::bind_front(&SignIn::begin, signIn)));
  router.get("/-/login/done", web::withErrorPage(site, std::bind_front(&SignIn::finish, signIn)));
  router.post("/-/logout", std::bind_front(&SignIn::signOut, signIn));
  site.visitorName = [signIn](const http::IncomingRequest& request) {
    const auto session = signIn->sessionOf(request);
    return session ? session->login() : std::string();
  };
  site.services.access.visitorMaySee = [signIn](const http::IncomingRequest& request,
                                                const Repository& repository) {
    const auto session = signIn->sessionOf(request);
    return session && session->maySee(repository);
  };
}

}  // namespace benchwarmer
