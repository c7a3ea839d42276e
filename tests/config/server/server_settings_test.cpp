#include "config/server_settings.hpp"

#include <gmock/gmock.h>

#include <map>

#include "config/repository_config.hpp"
#include "storage/system/files.hpp"

namespace benchwarmer {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using Environment = std::map<std::string, std::string>;

ServerSettings settingsFrom(const Environment& environment) {
  return readServerSettings([&](const char* name) {
    return environment.contains(name) ? environment.at(name).c_str() : nullptr;
  });
}

TEST(ServerSettings, DefaultsAreClassics) {
  const ServerSettings settings = settingsFrom({{"BENCHWARMER_ADDR", ""}});
  EXPECT_EQ(settings.address, "0.0.0.0:3000");
  EXPECT_EQ(settings.dataDirectory, "./data");
  EXPECT_EQ(settings.githubWebUrl, "https://github.com");
  EXPECT_EQ(settings.oidcIssuer, "https://token.actions.githubusercontent.com");
  EXPECT_EQ(settings.pruneAfterDays, 0);
  EXPECT_FALSE(settings.app);
}

TEST(ServerSettings, ListsAreReadAsPeopleTypeThem) {
  const ServerSettings settings =
      settingsFrom({{"BENCH_AUTH_TOKENS", " one ,, Two=\r\n"},
                    {"BENCHWARMER_SCOPED_TOKENS", "c2VjcmV0== = Org  other/Repo,"},
                    {"BENCHWARMER_ALLOWED_OWNERS", "Org, other"},
                    {"BENCHWARMER_BASE_URL", "https://bench.example.org/ "}});
  ASSERT_EQ(settings.tokens.size(), 3);
  EXPECT_EQ(settings.tokens[0].secret, "one");
  EXPECT_EQ(settings.tokens[1].secret, "Two=");
  EXPECT_EQ(settings.tokens[2].secret, "c2VjcmV0==");
  EXPECT_THAT(settings.tokens[2].scope, ElementsAre("org", "other/repo"));
  EXPECT_THAT(settings.allowedOwners, ElementsAre("org", "other"));
  EXPECT_EQ(settings.baseUrl, "https://bench.example.org");
}

TEST(ServerSettings, EnterpriseUrlsFollowFromTheApi) {
  const ServerSettings settings =
      settingsFrom({{"BENCHWARMER_GITHUB_API_URL", "https://api.example.org/api/v3/"}});
  EXPECT_EQ(settings.githubWebUrl, "https://api.example.org");
  EXPECT_EQ(settings.oidcIssuer, "https://api.example.org/_services/token");
}

TEST(ServerSettings, ReadsTheAppsKey) {
  const TemporaryDirectory folder;
  writeFile(folder.path() / "key", "PEM\n");
  const ServerSettings settings =
      settingsFrom({{"BENCHWARMER_APP_ID", "7"},
                    {"BENCHWARMER_PRIVATE_KEY_FILE", folder.path() / "key"},
                    {"BENCHWARMER_WEBHOOK_SECRET", "hush"}});
  ASSERT_TRUE(settings.app);
  EXPECT_EQ(settings.app->privateKey, "PEM\n");
}

TEST(ServerSettings, MistakesNameTheVariableAndNoSecret) {
  const std::vector<std::pair<Environment, std::string>> mistakes = {
      {{{"BENCHWARMER_APP_ID", "7"}}, "BENCHWARMER_WEBHOOK_SECRET"},
      {{{"BENCHWARMER_BASE_URL", "bench.example.org"}}, "BENCHWARMER_BASE_URL"},
      {{{"BENCHWARMER_MAX_UPLOAD_MB", "1GB"}}, "BENCHWARMER_MAX_UPLOAD_MB"},
      {{{"BENCHWARMER_PRUNE_AFTER_DAYS", "-1"}}, "BENCHWARMER_PRUNE_AFTER_DAYS"},
      {{{"BENCHWARMER_THIN_AFTER_DAYS", "7"}},
       "BENCHWARMER_THIN_AFTER_DAYS must be a whole number from 14"},
      {{{"BENCHWARMER_ALLOWED_OWNERS", "acme/*"}}, "BENCHWARMER_ALLOWED_OWNERS"},
      {{{"BENCHWARMER_ALLOWED_OWNERS", "'acme'"}}, "BENCHWARMER_ALLOWED_OWNERS"},
      {{{"BENCH_AUTH_TOKENS", R"(fine,"hush")"}}, "BENCH_AUTH_TOKENS, entry 2: the token begins"},
      {{{"BENCH_AUTH_TOKENS", "“hush”"}}, "ASCII"},
      {{{"BENCH_AUTH_TOKENS", "hush more"}}, "commas"},
      {{{"BENCHWARMER_SCOPED_TOKENS", "hush=acme/*"}}, "no *"},
      {{{"BENCHWARMER_SCOPED_TOKENS", "hush=acme/"}}, "a scope is"},
      {{{"BENCHWARMER_SCOPED_TOKENS", "hush=github.com/acme/proofs"}}, "a scope is"},
      {{{"BENCHWARMER_SCOPED_TOKENS", R"(hush="acme other")"}}, "a scope is"},
      {{{"BENCHWARMER_SCOPED_TOKENS", "hush=acme more=other"}}, "commas"},
      {{{"BENCHWARMER_SCOPED_TOKENS", "hush"}}, "BENCHWARMER_SCOPED_TOKENS"},
      {{{"BENCHWARMER_SCOPED_TOKENS", "hush="}}, "BENCHWARMER_SCOPED_TOKENS"},
      {{{"BENCHWARMER_SCOPED_TOKENS", "hush=org"}, {"BENCH_AUTH_TOKENS", "hush"}}, "unlimited"}};
  for (const auto& mistake : mistakes) {
    EXPECT_THAT([&] { settingsFrom(mistake.first); },
                ::testing::ThrowsMessage<ConfigError>(::testing::AllOf(
                    HasSubstr(mistake.second), ::testing::Not(HasSubstr("hush")))));
  }
}

}  // namespace
}  // namespace benchwarmer
