#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "analysis/support/error.hpp"
#include "bot/github/app.hpp"
#include "bot/github/oidc.hpp"
#include "storage/system/files.hpp"
#include "tests/fake_github/fake_github.hpp"

namespace benchwarmer::github {
namespace {

class GitHubClient : public ::testing::Test {
 protected:
  fake::FakeGitHub github;
  App app{github.apiUrl(), std::to_string(github.state().app.id),
          readFile(github.privateKeyFile())};
  const int64_t repositoryId = github.createRepository("acme/proofs");
  const Client api = app.asInstallation(github.install("acme"));
};

TEST_F(GitHubClient, FollowsARenameForReadsAndWrites) {
  const int pull = github.openPull("acme/proofs");
  github.rename("acme/proofs", "acme/theorems");
  EXPECT_EQ(api.get("/repos/acme/proofs")["name"].string(), "theorems");
  api.post("/repos/acme/proofs/issues/1/comments", R"({"body":"hello"})");
  EXPECT_EQ(github.botComments("acme/theorems", pull).at(0).body, "hello");
}

TEST_F(GitHubClient, KeepsItsTokenWithinTheApi) {
  github.fail(
      {.path = "/repos/", .status = 301, .headers = {{"Location", github.webUrl() + "/x"}}});
  EXPECT_THROW(api.get("/repos/acme/proofs"), Error);
  EXPECT_EQ(github.state().calls.back().target, "/repos/acme/proofs");
}

TEST_F(GitHubClient, RenewsATokenBeforeItExpires) {
  github.edit([](fake::State& state) { state.tokenSeconds = 200; });
  api.get("/repos/acme/proofs");
  api.get("/repos/acme/proofs");
  EXPECT_EQ(std::ranges::count(github.state().calls, "POST", &fake::Call::method), 2);
}

TEST_F(GitHubClient, AMissingInstallationDoesNotPassForAMissingFile) {
  EXPECT_FALSE(api.find("/repos/acme/proofs/contents/none"));
  EXPECT_THROW(app.asInstallation(999).find("/repos/acme/proofs/contents/none"), Error);
}

TEST_F(GitHubClient, AnOidcTokenIsGoodOnlyForItsTime) {
  const int64_t runId = api.post("/repos/acme/proofs/actions/workflows/benchwarmer.yml/dispatches",
                                 R"({"ref":"main","return_run_details":true})")["workflow_run_id"]
                            .integer();
  const std::string token = github.oidcToken(runId, "audience");
  OidcVerifier verifier(github.oidcIssuer());
  EXPECT_EQ(verifier.verify(token).runId, runId);
  EXPECT_EQ(verifier.verify(token).repositoryId, repositoryId);
  EXPECT_THROW(verifier.verify(token, currentTime() + 3000), InputError);
  EXPECT_THROW(verifier.verify(token, currentTime() - 3000), InputError);
  const std::string claims = token.substr(token.find('.'), token.rfind('.') - token.find('.') + 1);
  EXPECT_THROW(verifier.verify(encodeBase64Url(R"({"alg":"none"})") + claims), InputError);
}

TEST(GitHubRateLimit, SpacesWritesButNotReads) {
  RateLimit limit(2);
  limit.admit(true, 100);
  limit.admit(true, 110);
  limit.admit(false, 120);
  EXPECT_THROW(limit.admit(true, 159), Error);
  limit.admit(true, 160);
}

TEST(GitHubRateLimit, WaitsAsToldOrElseLongerEachTime) {
  RateLimit limit;
  EXPECT_EQ(limit.observe({403, {}, "Resource not accessible"}, 0), std::nullopt);
  EXPECT_EQ(limit.observe({403, {}, "a secondary rate limit"}, 100), 161);
  EXPECT_EQ(limit.observe({429}, 200), 321);
  EXPECT_EQ(limit.observe({403, {{"retry-after", "5"}}}, 400), 406);
  const HttpResponse lastAllowed{200,
                                 {{"x-ratelimit-remaining", "0"}, {"x-ratelimit-reset", "900"}}};
  EXPECT_EQ(limit.observe(lastAllowed, 500), std::nullopt);
  EXPECT_THROW(limit.admit(false, 899), Error);
  limit.admit(false, 901);
}

TEST(GitHubCrypto, ChecksTheSignatureFromGitHubsDocumentation) {
  const char* signature = "sha256=757107ea0eb2509fc211221cce984b8a37570b6d7586c22c46f4379c8b043e17";
  EXPECT_TRUE(isSignedWebhook("It's a Secret to Everybody", "Hello, World!", signature));
  EXPECT_FALSE(isSignedWebhook("It's a Secret to Everybody", "Hello, World?", signature));
  EXPECT_THROW(RsaKey::fromPrivatePem("not a key"), InputError);
}

RC_GTEST_PROP(GitHubCrypto, Base64RoundTrips, (const std::string& bytes)) {
  RC_ASSERT(decodeBase64(encodeBase64Url(bytes)) == bytes);
}

}  // namespace
}  // namespace benchwarmer::github
