#include "analysis/support/text.hpp"
#include "tests/bot/setup/app_fixture.hpp"

namespace benchwarmer::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

// acme/secret is private and has a run.
struct SigningIn : BesideGitHub {
  void SetUp() override {
    startAsApp();
    const int64_t id = github.createRepository("acme/secret", {{"README.md", "Secret"}}, true);
    github.install("acme");
    storeFor("acme/secret", id, isPrivate);
  }

  void storeFor(const std::string& repository, int64_t id, Headers headers) {
    headers["X-Benchwarmer-Repository-Id"] = std::to_string(id);
    store(at(1, "", repository), native, headers);
  }

  // The last cookie that a reply set, as a browser sends it back.
  static Headers cookieOf(HttpReply& reply) {
    const std::string_view last = splitLines(reply.headers["set-cookie"]).back();
    return {{"Cookie", std::string(last.substr(0, last.find(';')))}};
  }

  HttpReply finishSignIn(const std::string& user, const std::string& start = "/-/login",
                         const Headers& headers = {}) {
    github.edit([&](fake::State& state) { state.browserUser = user; });
    HttpReply begun = server.get(start, headers);
    return httpGet(httpGet(begun.headers["location"]).headers["location"], cookieOf(begun));
  }

  Headers signIn(const std::string& user) {
    HttpReply reply = finishSignIn(user);
    EXPECT_THAT(reply.headers["set-cookie"], HasSubstr("HttpOnly; SameSite=Lax"));
    return cookieOf(reply);
  }
};

TEST_F(SigningIn, PeopleSeeWhatTheyCanSeeOnGitHubUntilTheySignOut) {
  const Headers reader = signIn("reader");
  const Headers stranger = signIn("stranger");
  for (const std::string& path : {std::string("/acme/secret"), at(1, "/artifact", "acme/secret"),
                                  std::string("/-/api/repositories/acme/secret/commits")}) {
    EXPECT_EQ(server.get(path, reader).status, 200) << path;
    EXPECT_EQ(server.get(path, stranger).status, 404) << path;
    EXPECT_EQ(server.get(path).status, 404) << path;
  }
  EXPECT_THAT(server.get("/", reader).body, AllOf(HasSubstr("acme/secret"), HasSubstr(">reader<")));
  EXPECT_THAT(server.get("/", stranger).body, Not(HasSubstr("acme/secret")));

  httpRequest("POST", server.url("/-/logout"), reader);
  EXPECT_EQ(server.get("/acme/secret", reader).status, 404);
}

TEST_F(SigningIn, ARepositoryThatTurnsPrivateVanishesForStrangersAtOnce) {
  storeFor("acme/open", github.createRepository("acme/open"), isPublic);
  const Headers reader = signIn("reader");
  const Headers stranger = signIn("stranger");
  for (const Headers& visitor : {reader, stranger}) {
    EXPECT_THAT(server.get("/", visitor).body, HasSubstr("acme/open"));
  }
  github.setPrivate("acme/open", true);
  EXPECT_EQ(server.get("/acme/open", stranger).status, 404);
  EXPECT_EQ(server.get("/acme/open", reader).status, 200);
}

TEST_F(SigningIn, TheHomePageShowsWhatIsBeingMeasuredToThoseWhoMaySeeIt) {
  github.createRepository("acme/proofs", fake::leanProjectFiles(), true);
  github.comment("acme/proofs", github.openPull("acme/proofs"), "maintainer", "!bench");
  github.awaitDispatch();
  EXPECT_THAT(server.get("/", signIn("reader")).body,
              AllOf(HasSubstr("Being measured"), HasSubstr("/acme/proofs/commit/")));
  EXPECT_THAT(server.get("/").body, Not(HasSubstr("acme/proofs")));
}

TEST_F(SigningIn, APrivateReportsPerfettoLinkWorksAfterSigningIn) {
  const std::string login = server.get(at(1, "/perfetto", "acme/secret")).headers["location"];
  HttpReply back = finishSignIn("reader", login);
  const std::string viewer =
      server.get(back.headers["location"], cookieOf(back)).headers["location"];
  const std::string prefix = "https://ui.perfetto.dev/#!/?url=";
  ASSERT_THAT(viewer, ::testing::StartsWith(prefix + server.url()));
  EXPECT_THAT(httpGet(viewer.substr(prefix.size())).body, HasSubstr("traceEvents"));
}

TEST_F(SigningIn, ItReturnsToThePageButNeverToAnotherSite) {
  EXPECT_EQ(finishSignIn("reader", "/-/login", {{"Referer", server.url("/acme/secret?view=runs")}})
                .headers["location"],
            "/acme/secret?view=runs");
  for (const char* next : {"//elsewhere.example", "/\\elsewhere.example",
                           "https://elsewhere.example", "/\t/elsewhere.example", "/a\r\nX: y"}) {
    EXPECT_EQ(finishSignIn("reader", "/-/login?next=" + percentEncode(next)).headers["location"],
              "/");
  }
}

TEST_F(SigningIn, OnlyTheBrowserThatBeganItCanFinishIt) {
  const std::string callback =
      httpGet(server.get("/-/login").headers["location"]).headers["location"];
  HttpReply another = server.get("/-/login");
  EXPECT_EQ(httpGet(callback).status, 400);
  EXPECT_EQ(httpGet(callback, cookieOf(another)).status, 400);
  EXPECT_THAT(finishSignIn("").body, HasSubstr("declined"));
}

TEST_F(SigningIn, ATokensSessionReadsButNeverUploads) {
  HttpReply reply = httpRequest("POST", server.url("/-/login/token"), {},
                                fmt::format("token={}&next=//elsewhere.example", kUploadToken));
  EXPECT_EQ(reply.headers["location"], "/");
  const Headers cookie = cookieOf(reply);
  EXPECT_THAT(cookie.at("Cookie"), Not(HasSubstr(kUploadToken)));
  EXPECT_EQ(server.get("/acme/secret", cookie).status, 200);
  EXPECT_EQ(httpRequest("POST", server.url(at(2, "", "acme/secret")), cookie, native).status, 401);
}

TEST_F(SigningIn, ARevokedTokenOrAFailingGitHubShowsNothing) {
  const Headers first = signIn("reader");
  Headers second = signIn("reader");
  github.fail({.path = "/user/installations"});
  EXPECT_EQ(server.get("/acme/secret", first).status, 503);
  github.expireTokens();
  second["Accept"] = "text/html";
  const HttpReply reply = server.get("/acme/secret", second);
  EXPECT_EQ(reply.status, 404);
  EXPECT_THAT(reply.body, HasSubstr("Sign in"));
}

}  // namespace
}  // namespace benchwarmer::testing
