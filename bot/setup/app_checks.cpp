#include <fmt/format.h>

#include <algorithm>

#include "analysis/support/error.hpp"
#include "bot/github/app.hpp"
#include "bot/setup/diagnosis.hpp"
#include "bot/setup/manifest.hpp"
#include "bot/state/owners.hpp"

namespace benchwarmer {
namespace {

using enum Diagnosis::Health;

constexpr const char* kNewKeyCure =
    "Generate a private key in the App's settings on GitHub, and give it in "
    "BENCHWARMER_PRIVATE_KEY_FILE with that App's BENCHWARMER_APP_ID.";

// As "checks (write), issues (write)".
std::string missingPermissions(json::View granted) {
  const json::Document manifest = shippedManifest();
  std::vector<std::string> missing;
  for (const auto& [name, needed] : manifest["default_permissions"].members()) {
    const std::string level = granted[name].stringOr();
    if (level != needed.view() && level != "write") {
      missing.push_back(fmt::format("{} ({})", name, needed.view()));
    }
  }
  return fmt::format("{}", fmt::join(missing, ", "));
}

class AppExamination {
 public:
  AppExamination(const ServerSettings& settings, github::Client client)
      : settings_(settings), client_(std::move(client)), app_(client_.get("/app")) {}

  Diagnosis key() const { return {"Key", good, "GitHub knows it as " + app_["name"].stringOr()}; }

  Diagnosis permissions() const {
    const std::string missing = missingPermissions(app_["permissions"]);
    if (missing.empty()) return {"Permissions", good, "all are granted"};
    return {"Permissions", bad, "the App lacks " + missing,
            "Grant them at " + page("/permissions")};
  }

  Diagnosis events() const {
    const json::Document manifest = shippedManifest();
    const std::vector<json::View> subscribed = app_["events"].items();
    std::vector<std::string_view> missing;
    for (const json::View needed : manifest["default_events"].items()) {
      if (std::none_of(subscribed.begin(), subscribed.end(),
                       [&](json::View event) { return event.view() == needed.view(); })) {
        missing.push_back(needed.view());
      }
    }
    if (missing.empty()) return {"Events", good, "all are subscribed to"};
    return {"Events", bad, fmt::format("the App does not get {}", fmt::join(missing, ", ")),
            "Subscribe to them at " + page("/permissions")};
  }

  Diagnosis webhook() const {
    const std::optional<json::Document> config = client_.find("/app/hook/config");
    const std::string url = config ? (*config)["url"].stringOr() : "";
    const std::string expected = settings_.baseUrl + "/webhook";
    if (url.empty() || (!settings_.baseUrl.empty() && url != expected)) {
      return {"Webhook", bad, "GitHub delivers to " + (url.empty() ? "nowhere" : url),
              fmt::format("Set the webhook URL to {} at {}", expected, page())};
    }
    const json::Document deliveries = client_.get("/app/hook/deliveries?per_page=1");
    for (const json::View latest : deliveries.root().items()) {
      const int64_t status = latest["status_code"].integerOr(0);
      if (status == 401 || status == 403) {
        return {"Webhook", bad, "the latest delivery was refused",
                "Give the server and the App the same webhook secret, at " + page()};
      }
      if (status < 200 || status >= 300) {
        return {"Webhook", doubtful, "the latest delivery failed: " + latest["status"].stringOr(),
                "Check that GitHub can reach the server. Deliveries are at " + page("/advanced")};
      }
    }
    return {"Webhook", good, "GitHub delivers to " + url};
  }

  std::vector<Diagnosis> installations() const {
    std::vector<Diagnosis> found;
    size_t served = 0;
    client_.forEach("/app/installations", "", [&](json::View installation) {
      const std::string owner = installation["account"]["login"].stringOr();
      const std::string url = installation["html_url"].stringOr();
      const std::string missing = missingPermissions(installation["permissions"]);
      if (!bot::wouldServeAccount(settings_, app_["owner"]["id"].integerOr(0),
                                  installation["account"])) {
        found.push_back({"Installations", doubtful,
                         owner + " is ignored, as it is not an allowed owner",
                         "To measure its repositories, list it in BENCHWARMER_ALLOWED_OWNERS with "
                         "every other owner that you serve."});
        return;
      }
      ++served;
      if (installation["suspended_at"]) {
        found.push_back(
            {"Installations", doubtful, owner + " is suspended", "Resume it at " + url});
      } else if (!missing.empty()) {
        found.push_back({"Installations", bad, owner + " has not granted " + missing,
                         "An owner must accept the App's permissions at " + url});
      }
    });
    if (served == 0 && found.empty()) {
      return {{"Installations", doubtful, "there is none",
               "Install the App at " + app_["html_url"].stringOr() + "/installations/new"}};
    }
    if (served == 0) found.back().health = bad;  // Nothing would ever be measured.
    if (found.empty()) return {{"Installations", good, fmt::format("{} active", served)}};
    return found;
  }

  Diagnosis signIn(const AppCredentials& credentials) const {
    const std::string clientId = app_["client_id"].stringOr(credentials.clientId);
    if (!credentials.clientSecret.empty() && credentials.clientId == clientId) {
      return {"Sign-in", good, "the App's client id and a secret are set"};
    }
    return {"Sign-in", doubtful, "no one can sign in to see private repositories",
            "Set BENCHWARMER_CLIENT_ID and BENCHWARMER_CLIENT_SECRET from " + page()};
  }

 private:
  std::string page(std::string_view section = "") const {
    const json::View owner = app_["owner"];
    const std::string organisation =
        owner["type"].stringOr() == "User" ? "" : owner["login"].stringOr();
    return fmt::format("{}/{}{}", appSettingsUrl(settings_.githubWebUrl, organisation),
                       app_["slug"].stringOr(), section);
  }

  const ServerSettings& settings_;
  github::Client client_;
  json::Document app_;
};

}  // namespace

std::vector<Diagnosis> diagnoseApp(const ServerSettings& settings,
                                   const AppCredentials& credentials) {
  std::optional<github::App> app;
  try {
    app.emplace(settings.githubApiUrl, credentials.appId, credentials.privateKey);
  } catch (const InputError& error) {
    return {{"Key", bad, error.what(), kNewKeyCure}};
  }
  std::vector<Diagnosis> found;
  try {
    const AppExamination examination(settings, app->asApp());
    found = {examination.key(), examination.permissions(), examination.events(),
             examination.signIn(credentials)};
    found.push_back(examination.webhook());
    for (Diagnosis& diagnosis : examination.installations()) found.push_back(std::move(diagnosis));
  } catch (const github::Error& error) {
    if (found.empty() && (error.status == 401 || error.status == 404)) {
      return {{"Key", bad,
               fmt::format("GitHub refuses it for App {}: {}", credentials.appId, error.what()),
               std::string("Check this machine's clock. ") + kNewKeyCure}};
    }
    found.push_back(
        {"GitHub", bad, error.what(), "Check the network and BENCHWARMER_GITHUB_API_URL."});
  }
  return found;
}

}  // namespace benchwarmer
