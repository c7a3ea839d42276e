#include "config/server_settings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/split.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <cctype>
#include <charconv>
#include <fstream>
#include <sstream>

#include "config/repository_config.hpp"

namespace benchwarmer {
namespace {

std::vector<std::string> splitSetting(const std::string& text, const char* separators) {
  std::vector<std::string> entries;
  boost::split(entries, text, boost::is_any_of(separators));
  for (std::string& entry : entries) boost::trim(entry);
  std::erase(entries, "");
  return entries;
}

// A variable that is empty counts as unset.
struct Variables {
  const std::function<const char*(const char*)>& lookup;

  std::string text(const char* name, const std::string& fallback = "") const {
    const char* raw = lookup(name);
    const std::string value = boost::trim_copy(std::string(raw != nullptr ? raw : ""));
    return value.empty() ? fallback : value;
  }

  std::string url(const char* name, const std::string& fallback = "") const {
    std::string value = boost::trim_right_copy_if(text(name, fallback), boost::is_any_of("/"));
    const bool hasScheme = value.starts_with("https://") || value.starts_with("http://");
    if (!value.empty() && (!hasScheme || value.find_first_of(" ?#") != std::string::npos)) {
      throw ConfigError(
          fmt::format("{} must be a URL like https://example.org, not {}", name, value));
    }
    return value;
  }

  double seconds(const char* name, double fallback) const {
    const std::string digits = text(name, std::to_string(fallback));
    char* end = nullptr;
    const double value = std::strtod(digits.c_str(), &end);
    if (*end == '\0' && value >= 0.01 && value <= 3600) return value;
    throw ConfigError(fmt::format("{} must be from 0.01 to 3600, not {}", name, digits));
  }

  int64_t count(const char* name, int64_t fallback, int least = 1) const {
    constexpr int kMaxCount = 1'000'000;
    const std::string digits = text(name);
    if (digits.empty()) return fallback;
    int value = 0;
    const char* end = digits.data() + digits.size();
    if (std::from_chars(digits.data(), end, value).ptr != end || value < least ||
        value > kMaxCount) {
      throw ConfigError(fmt::format("{} must be a whole number from {} to {}, not {}", name, least,
                                    kMaxCount, digits));
    }
    return value;
  }
};

bool isSpelledWith(std::string_view text, std::string_view marks) {
  return !text.empty() && std::ranges::all_of(text, [&](char letter) {
    return std::isalnum(static_cast<unsigned char>(letter)) != 0 ||
           marks.find(letter) != marks.npos;
  });
}

// Messages never quote a token's entry, any part of which might be the secret.
void checkToken(const UploadToken& token, const char* variable, size_t place) {
  const auto refuse = [&](std::string_view cause) {
    throw ConfigError(fmt::format("{}, entry {}: {}", variable, place, cause));
  };
  const std::string& secret = token.secret;
  const auto isQuote = [](char letter) { return letter == '"' || letter == '\''; };
  if (isQuote(secret.front()) || isQuote(secret.back())) {
    refuse("the token begins or ends with a quotation mark, so write it without");
  }
  if (!std::ranges::all_of(secret,
                           [](unsigned char letter) { return std::isgraph(letter) != 0; })) {
    refuse(
        "a token is of ASCII letters, digits and marks, with no spaces; commas separate entries");
  }
  for (const std::string_view entry : token.scope) {
    const size_t slash = entry.find('/');
    if (isSpelledWith(entry.substr(0, slash), "-_") &&
        (slash == entry.npos || isSpelledWith(entry.substr(slash + 1), "-_."))) {
      continue;
    }
    refuse(
        "a scope is OWNER, for all of that owner's repositories, or OWNER/REPOSITORY, with no "
        "quotation marks and no *");
  }
}

std::vector<std::string> readAllowedOwners(const Variables& variables) {
  constexpr const char* kName = "BENCHWARMER_ALLOWED_OWNERS";
  auto owners = splitSetting(boost::to_lower_copy(variables.text(kName)), ", \t\r\n");
  for (const std::string& owner : owners) {
    if (isSpelledWith(owner, "-_")) continue;
    throw ConfigError(
        fmt::format("{} takes names of users and organisations, not {}", kName, owner));
  }
  return owners;
}

std::vector<UploadToken> readUploadTokens(const Variables& variables) {
  std::vector<UploadToken> tokens;
  for (const std::string& secret : splitSetting(variables.text("BENCH_AUTH_TOKENS"), ",")) {
    tokens.push_back({secret, {}});
    checkToken(tokens.back(), "BENCH_AUTH_TOKENS", tokens.size());
  }
  size_t place = 0;
  for (const std::string& entry : splitSetting(variables.text("BENCHWARMER_SCOPED_TOKENS"), ",")) {
    const size_t equals = entry.rfind('=');
    UploadToken token{boost::trim_copy(entry.substr(0, equals)),
                      splitSetting(boost::to_lower_copy(entry.substr(equals + 1)), " \t\r\n")};
    if (equals == std::string::npos || token.secret.empty() || token.scope.empty()) {
      throw ConfigError(
          "each entry of BENCHWARMER_SCOPED_TOKENS must read TOKEN=OWNER or "
          "TOKEN=OWNER/REPOSITORY, with spaces between further owners and repositories");
    }
    checkToken(token, "BENCHWARMER_SCOPED_TOKENS", ++place);
    const auto same = [&](const UploadToken& other) { return other.secret == token.secret; };
    if (std::any_of(tokens.begin(), tokens.end(), same)) {
      throw ConfigError(
          "a token in BENCHWARMER_SCOPED_TOKENS is listed twice, or is unlimited too");
    }
    tokens.push_back(std::move(token));
  }
  return tokens;
}

std::optional<AppCredentials> readAppVariables(const Variables& variables) {
  const std::vector<const char*> required = {"BENCHWARMER_APP_ID", "BENCHWARMER_PRIVATE_KEY_FILE",
                                             "BENCHWARMER_WEBHOOK_SECRET"};
  std::vector<const char*> missing = required;
  std::erase_if(missing, [&](const char* name) { return !variables.text(name).empty(); });
  if (missing.size() == required.size()) return std::nullopt;
  if (!missing.empty()) {
    throw ConfigError(fmt::format("the GitHub App also needs {}", fmt::join(missing, " and ")));
  }
  const std::string keyFile = variables.text("BENCHWARMER_PRIVATE_KEY_FILE");
  std::ostringstream key;
  if (!(key << std::ifstream(keyFile).rdbuf())) {
    throw ConfigError("BENCHWARMER_PRIVATE_KEY_FILE: cannot read a key from " + keyFile);
  }
  return AppCredentials{
      variables.text("BENCHWARMER_APP_ID"), key.str(), variables.text("BENCHWARMER_WEBHOOK_SECRET"),
      variables.text("BENCHWARMER_CLIENT_ID"), variables.text("BENCHWARMER_CLIENT_SECRET")};
}

// github.com and GHE.com have the API at api.HOST, and Enterprise Server at HOST/api/v3.
void readGithubUrls(const Variables& variables, ServerSettings& settings) {
  constexpr std::string_view kEnterprisePath = "/api/v3";
  constexpr std::string_view kCloudPrefix = "https://api.";
  const std::string api = variables.url("BENCHWARMER_GITHUB_API_URL", settings.githubApiUrl);
  if (api.starts_with(kCloudPrefix) && !api.ends_with(kEnterprisePath)) {
    const std::string host = api.substr(kCloudPrefix.size());
    settings.githubWebUrl = "https://" + host;
    if (api != settings.githubApiUrl) settings.oidcIssuer = "https://token.actions." + host;
  } else {
    const size_t pathSize = api.ends_with(kEnterprisePath) ? kEnterprisePath.size() : 0;
    settings.githubWebUrl = api.substr(0, api.size() - pathSize);
    settings.oidcIssuer = settings.githubWebUrl + "/_services/token";
  }
  settings.githubApiUrl = api;
  settings.githubWebUrl = variables.url("BENCHWARMER_GITHUB_WEB_URL", settings.githubWebUrl);
  settings.oidcIssuer = variables.url("BENCHWARMER_OIDC_ISSUER", settings.oidcIssuer);
}

}  // namespace

ServerSettings readServerSettings(const std::function<const char*(const char*)>& lookup) {
  const Variables variables{lookup};
  ServerSettings settings;
  settings.tokens = readUploadTokens(variables);
  settings.dataDirectory = variables.text("BENCHWARMER_DATA_DIR", settings.dataDirectory);
  settings.address = variables.text("BENCHWARMER_ADDR", settings.address);
  settings.baseUrl = variables.url("BENCHWARMER_BASE_URL");
  settings.app = readAppVariables(variables);
  settings.allowedOwners = readAllowedOwners(variables);
  readGithubUrls(variables, settings);
  settings.maxUploadBytes =
      variables.count("BENCHWARMER_MAX_UPLOAD_MB", settings.maxUploadBytes >> 20) << 20;
  settings.maxConnections = variables.count("BENCHWARMER_MAX_CONNECTIONS", settings.maxConnections);
  settings.timeoutSeconds = variables.count("BENCHWARMER_TIMEOUT_SECONDS", settings.timeoutSeconds);
  settings.pruneAfterDays =
      variables.count("BENCHWARMER_PRUNE_AFTER_DAYS", settings.pruneAfterDays);
  // A weekly report compares the runs of the week before it.
  settings.thinAfterDays =
      variables.count("BENCHWARMER_THIN_AFTER_DAYS", settings.thinAfterDays, 14);
  settings.reconcileSeconds =
      variables.seconds("BENCHWARMER_RECONCILE_SECONDS", settings.reconcileSeconds);
  settings.commandsPerHour =
      variables.count("BENCHWARMER_COMMANDS_PER_HOUR", settings.commandsPerHour);
  settings.writesPerMinute =
      variables.count("BENCHWARMER_WRITES_PER_MINUTE", settings.writesPerMinute);
  return settings;
}

std::string ServerSettings::rootPath() const {
  const size_t slash = baseUrl.find('/', std::string_view("https://").size());
  return slash == std::string::npos ? "" : baseUrl.substr(slash);
}

}  // namespace benchwarmer
