#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace benchwarmer {

struct UploadToken {
  std::string secret;
  std::vector<std::string> scope;  // `owner` or `owner/name`, in lower case. Empty for everything.
};

struct AppCredentials {
  std::string appId;
  std::string privateKey;  // PEM.
  std::string webhookSecret;
  std::string clientId;  // These two let people sign in, and may be empty.
  std::string clientSecret;
};

// docs/operating.md lists the variables. No URL ends in a slash.
struct ServerSettings {
  std::vector<UploadToken> tokens;
  std::filesystem::path dataDirectory = "./data";
  std::string address = "0.0.0.0:3000";
  std::string baseUrl;                     // May be empty.
  std::optional<AppCredentials> app;       // Only as the environment gives it: see AppSlot.
  std::vector<std::string> allowedOwners;  // In lower case. Empty for the App's owner.
  std::string githubApiUrl = "https://api.github.com";
  std::string githubWebUrl = "https://github.com";
  std::string oidcIssuer = "https://token.actions.githubusercontent.com";
  int64_t maxUploadBytes = int64_t{2} << 30;
  int64_t maxConnections = 1000;
  int64_t timeoutSeconds = 60;
  int64_t pruneAfterDays = 0;  // For these two, 0 keeps everything.
  int64_t thinAfterDays = 0;
  double reconcileSeconds = 60;  // Between the bot's passes. Its other waits scale with this.
  int64_t commandsPerHour = 30;  // For one person in one repository.
  int64_t writesPerMinute = 70;  // For one installation. GitHub allows 80.

  // The path that a proxy serves us under, as the base URL gives it. Usually empty.
  std::string rootPath() const;
};

// `lookup` is std::getenv, or a stand-in. Throws a ConfigError that names the variable.
ServerSettings readServerSettings(const std::function<const char*(const char*)>& lookup);

}  // namespace benchwarmer
