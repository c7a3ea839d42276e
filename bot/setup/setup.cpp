#include "bot/setup/setup.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <mutex>

#include "analysis/support/error.hpp"
#include "analysis/support/text.hpp"
#include "bot/github/app.hpp"
#include "bot/operations/log.hpp"
#include "bot/operations/stored_secret.hpp"
#include "bot/setup/manifest.hpp"
#include "bot/setup/organisation.hpp"
#include "bot/web/view/page.hpp"
#include "storage/system/digest.hpp"

namespace benchwarmer {
namespace {

std::vector<web::Slots> permissionSlots() {
  const json::Document manifest = shippedManifest();
  std::vector<web::Slots> slots;
  for (const auto& [name, level] : manifest["default_permissions"].members()) {
    slots.push_back({{"name", replaceAll(name, "_", " ")}, {"level", level.view()}});
  }
  return slots;
}

class Setup {
 public:
  explicit Setup(const web::Site& site) : site_(site), settings_(site.services.settings) {}

  std::string link() const {
    const std::string localUrl =
        "http://localhost:" + std::string(split(settings_.address, ':').back());
    return (settings_.baseUrl.empty() ? localUrl : settings_.baseUrl) + "/-/setup?token=" + token_;
  }

  http::Response ask(const http::IncomingRequest& request) {
    const std::lock_guard oneAtATime(mutex_);
    requireOpen();
    admit(request.query("token"), token_);
    web::Page page{.title = {"Create the GitHub App"}};
    if (request.queries.contains("organisation") && !settings_.baseUrl.empty()) {
      page.body = confirmation(typedOrganisation(request.query("organisation")),
                               !request.query("public").empty());
      page.formTarget = settings_.githubWebUrl;
    } else {
      page.body = web::fill("setup_start", {{"token", token_},
                                            {"baseUrl", settings_.baseUrl},
                                            {"isLocal", !couldBePublicUrl(settings_.baseUrl)}});
    }
    return web::respond(site_, request, page);
  }

  http::Response finish(const http::IncomingRequest& request) {
    const std::lock_guard oneAtATime(mutex_);
    requireOpen();
    admit(request.query("state"), storedSecret(stateFile_));
    const json::Document app = redeem(request.query("code"));
    AppCredentials credentials{std::to_string(app["id"].integer()), app["pem"].string(),
                               app["webhook_secret"].stringOr(), app["client_id"].stringOr(),
                               app["client_secret"].stringOr()};
    const bool lacksSecret = credentials.webhookSecret.empty();
    if (lacksSecret) credentials.webhookSecret = randomToken();
    site_.services.app.install(credentials);  // First, since GitHub shows the key only once.
    std::filesystem::remove(stateFile_);
    logInfo("the App was created, and set-up is closed", {{"appId", credentials.appId}});
    if (lacksSecret) giveWebhookSecret(credentials);
    const web::Html body = web::fill(
        "setup_done", {{"name", app["name"].stringOr()}, {"url", app["html_url"].view()}});
    return web::respond(site_, request, {.title = {"The App is ready"}, .body = body});
  }

 private:
  void requireOpen() const {
    if (site_.services.app.get()) {
      throw http::Error(404, "Set-up is closed: this server has its App.");
    }
  }

  static void admit(std::string_view offered, std::string_view secret) {
    if (!secretsEqual(trim(offered), secret)) {
      throw http::Error(403,
                        "Set-up needs the link in the server's log. Each start makes a new one.");
    }
  }

  web::Html confirmation(const std::string& organisation, bool isPublic) const {
    return web::fill("setup_confirm",
                     {{"action", appSettingsUrl(settings_.githubWebUrl, organisation) +
                                     "/new?state=" + storedSecret(stateFile_)},
                      {"manifest", manifestFor(settings_.baseUrl, organisation, isPublic)},
                      {"organisation", organisation},
                      {"permissions", permissionSlots()}});
  }

  json::Document redeem(const std::string& code) const {
    if (code.empty()) throw InputError("GitHub sent no code. Open the link in the log again.");
    try {
      return github::Client(settings_.githubApiUrl)
          .post("/app-manifests/" + percentEncode(code) + "/conversions");
    } catch (const github::Error& error) {
      throw http::Error(502,
                        fmt::format("GitHub did not hand over the App (status {}). Reload this "
                                    "page to try again: its code is good for an hour.",
                                    error.status));
    }
  }

  void giveWebhookSecret(const AppCredentials& credentials) const {
    json::Writer body;
    body.beginObject().field("secret", credentials.webhookSecret).endObject();
    try {
      github::App(settings_.githubApiUrl, credentials.appId, credentials.privateKey)
          .asApp()
          .patch("/app/hook/config", body.str());
    } catch (const github::Error&) {
      throw http::Error(502,
                        "The App is stored, but GitHub did not take its webhook secret. Copy "
                        "webhookSecret from _server/app.json to the App's settings.");
    }
  }

  const web::Site& site_;
  const ServerSettings& settings_;
  const std::string token_ = randomToken(16);
  // GitHub sees this secret, and never the token. It outlasts a restart, since by the time that
  // GitHub sends it back the App exists, and this is the only way to its key.
  const std::filesystem::path stateFile_ = stateDirectory(settings_.dataDirectory) / "setup-state";
  std::mutex mutex_;
};

}  // namespace

void addSetupRoutes(const web::Site& site) {
  const auto setup = std::make_shared<Setup>(site);
  http::Router& router = site.services.router;
  router.get("/-/setup", std::bind_front(&Setup::ask, setup));
  router.get("/-/setup/done", std::bind_front(&Setup::finish, setup));
  if (!site.services.app.get()) {
    logInfo("to create the GitHub App, open this link", {{"url", setup->link()}});
  }
}

}  // namespace benchwarmer
