#include "analysis/support/text.hpp"
#include "bot/http/server.hpp"
#include "bot/routes/links.hpp"
#include "tests/bot/routes/served_fixture.hpp"

namespace benchwarmer::testing {
namespace {

using ::testing::HasSubstr;

const std::string kTracedModule = "Sample.«M? 100%»";

std::string tracedArchive() {
  auto run = sampleRun(1);
  run.modules[0].name = kTracedModule;
  auto files =
      toArtifactFiles(run, {.traces = {{kTracedModule, Clock::heartbeats}, {kTracedModule}}});
  files.push_back({profilePathInArtifact(kTracedModule), R"({"meta": {}})"});
  return archiveOf(files);
}

// What a viewer would fetch, given its link.
std::string fetchedBy(const std::string& link) {
  return http::percentDecode(link.substr(link.find("http", 1)));
}

struct WhoMayRead : Served {
  static std::vector<std::string> classicPaths() {
    return {at(1, "/report/weekly"), at(1, "/report/pr?base=" + shaOf(1)), at(1, "/trace")};
  }

  static std::vector<std::string> allPaths() {
    std::vector<std::string> paths = classicPaths();
    paths.insert(paths.end(), {at(1, "/artifact"), at(1, "/perfetto"), at(1, "/profiler/A"),
                               at(1, "/profile/" + percentEncode(kTracedModule)),
                               "/org/repo/" + shaOf(1).substr(0, 7) + "/report/weekly",
                               "/-/runner/org/repo/cache-digests"});
    return paths;
  }

  void SetUp() override {
    server.environment["BENCHWARMER_SCOPED_TOKENS"] = "for-org=ORG, for-other=org/other elsewhere";
    server.start();
    for (const std::string& path : allPaths()) whenMissing[path] = server.get(path).body;
  }

  // Any other path must answer just as it did before the repository existed.
  std::vector<std::string> readable(const Headers& headers = {}) {
    std::vector<std::string> paths;
    for (const std::string& path : allPaths()) {
      const HttpReply reply = server.get(path, headers);
      if (reply.status != 404 || reply.body != whenMissing[path]) paths.push_back(path);
      EXPECT_THAT(reply.status, ::testing::AnyOf(200, 302, 404)) << path;
    }
    return paths;
  }

  std::map<std::string, std::string> whenMissing;
};

TEST_F(WhoMayRead, AClassicUploadShowsWhatClassicShowed) {
  store(at(1), tracedArchive());
  EXPECT_EQ(readable(bearer(kUploadToken)), allPaths());
  EXPECT_EQ(readable(), classicPaths());
  EXPECT_THAT(markdown(at(1, "/report/weekly")), ::testing::Not(HasSubstr("pass")));
}

TEST_F(WhoMayRead, NothingShowsFromTheMomentItTurnsPrivate) {
  store(at(1), tracedArchive(), isPublic);
  EXPECT_EQ(readable(), allPaths());
  store(at(2), native, isPrivate);
  EXPECT_THAT(readable(), ::testing::IsEmpty());
  EXPECT_THAT(readable(bearer("for-other")), ::testing::IsEmpty());
  EXPECT_EQ(readable(bearer("for-org")), allPaths());
  EXPECT_THAT(readable(), ::testing::IsEmpty());
  EXPECT_THAT(server.get("/-/metrics").body, ::testing::Not(HasSubstr("org")));

  server.kill();
  fs::remove_all(server.dataDirectory() / "_server");
  fs::remove_all(server.dataDirectory() / "org/repo" / shaOf(2));
  server.start();
  EXPECT_THAT(readable(), ::testing::IsEmpty());
}

TEST_F(WhoMayRead, ALimitedTokenStaysWithinItsScope) {
  store(at(1), tracedArchive(),
        {{"X-Benchwarmer-Visibility", "private"}, {"X-Benchwarmer-Repository-Id", "5"}});
  Headers other = bearer("for-other");
  EXPECT_EQ(server.upload(at(1), native, other).status, 403);
  EXPECT_EQ(server.upload(at(1, "", "org/other-two"), native, other).status, 403);
  other["X-Benchwarmer-Repository-Id"] = "5";
  store(at(2, "", "Org/Other"), native, other);
  EXPECT_EQ(server.get(at(1, "/trace", "org/other"), other).status, 404);
  EXPECT_EQ(readable(bearer("for-org")), allPaths());
}

TEST_F(WhoMayRead, AnIdThatAStrangerStatedFirstOpensNothing) {
  store(at(1), tracedArchive(), isPrivate);
  Headers other = bearer("for-other");
  other.insert({{"X-Benchwarmer-Repository-Id", "11"}, {"X-Benchwarmer-Visibility", "public"}});
  store(at(3, "", "elsewhere/x"), native, other);
  store(at(2), native, {{"X-Benchwarmer-Repository-Id", "11"}});
  store(at(2), native,
        {{"X-Benchwarmer-Trusted", "false"}, {"X-Benchwarmer-Visibility", "public"}});
  EXPECT_THAT(readable(), ::testing::IsEmpty());
  EXPECT_EQ(server.get(at(3, "/trace"), bearer("for-org")).status, 404);
}

TEST_F(WhoMayRead, AFormerNameShowsNoMoreThanThePresentOne) {
  Headers stated = {{"X-Benchwarmer-Repository-Id", "11"}, {"X-Benchwarmer-Visibility", "public"}};
  store(at(1), tracedArchive(), stated);
  store(at(2, "", "buyer/moved"), native, stated);
  EXPECT_EQ(server.get(at(1, "/trace")).status, 200);
  store(at(3, "", "buyer/moved"), native, isPrivate);
  EXPECT_THAT(readable(), ::testing::IsEmpty());
  EXPECT_THAT(readable(bearer("for-org")), ::testing::IsEmpty());
  EXPECT_EQ(server.get(at(1, "/trace"), bearer(kUploadToken)).status, 200);
}

TEST_F(WhoMayRead, APassOpensOneCommitToTheViewers) {
  store(at(1), tracedArchive(), isPrivate);
  store(at(2), native);
  const auto follow = [&](const std::string& path) {
    return fetchedBy(server.get(path, bearer(kUploadToken)).headers.at("location"));
  };
  const HttpReply profile = httpGet(follow(at(1, "/profiler/" + percentEncode(kTracedModule))));
  EXPECT_EQ(profile.body, R"({"meta": {}})");
  EXPECT_EQ(profile.headers.at("access-control-allow-origin"), "https://profiler.firefox.com");

  const std::string page = server.get(at(1), bearer(kUploadToken)).body;
  const size_t link = page.rfind("http://", page.find("/profiler/"));
  const std::string viewer =
      httpGet(page.substr(link, page.find('"', link) - link)).headers.at("location");
  EXPECT_EQ(httpGet(fetchedBy(viewer)).body, profile.body);
  const std::string trace = follow(at(1, "/perfetto"));
  EXPECT_EQ(httpGet(trace).status, 200);
  EXPECT_EQ(httpGet(replaceAll(trace, shaOf(1), shaOf(2))).status, 404);
  EXPECT_EQ(httpGet(replaceAll(trace, "/pass/", "/pass/9")).status, 404);
  EXPECT_EQ(httpGet(replaceAll(trace, "/trace", "/artifact")).status, 404);
  EXPECT_THAT(server.log(), ::testing::Not(HasSubstr(trace.substr(trace.find("/pass/") + 6, 40))));
}

// The routes alone, with stand-ins for the bot and for sign-in.
struct WithAnApp : ::testing::Test {
  HttpReply upload(const std::string& token, const Headers& stated = {}) {
    Headers headers = bearer(token);
    headers.insert(stated.begin(), stated.end());
    return httpRequest("POST", url, headers, tracedArchive());
  }

  TemporaryDirectory folder;
  Services services{{.tokens = {{"token"}},
                     .dataDirectory = folder.path(),
                     .baseUrl = "https://example.org/bench"}};
  http::Server server{services.router};
  std::string url = fmt::format("http://127.0.0.1:{}/org/repo/{}", server.port(), shaOf(1));
};

TEST_F(WithAnApp, WhatIsNotKnownToBePublicNeedsSigningIn) {
  services.access.visitorMaySee = [](const http::IncomingRequest& request, const Repository&) {
    return request.cookie("session") == "member";
  };
  upload("token");
  EXPECT_EQ(httpGet(url + "/report/weekly").status, 200);
  services.app.install({"1", "key", "secret"});
  EXPECT_EQ(httpGet(url + "/report/weekly").status, 404);
  EXPECT_THAT(httpGet(url + "/perfetto").headers["location"],
              ::testing::StartsWith("/bench/-/login?next="));
  EXPECT_EQ(httpGet(url + "/perfetto?signed-in=1").status, 404);

  const Headers member = {{"Cookie", "other=1; session=member"}};
  EXPECT_THAT(httpGet(url + "/report/weekly", member).body, HasSubstr(shaOf(1) + ".1/perfetto"));
  EXPECT_THAT(httpGet(url + "/perfetto", member).headers["location"], HasSubstr("/-/pass/"));
  EXPECT_EQ(fs::status(stateDirectory(folder.path()) / "app.json").permissions(),
            fs::perms::owner_read | fs::perms::owner_write);
  EXPECT_EQ(AppSlot(services.settings).get()->webhookSecret, "secret");

  const Repository repository = services.store.findRepository("org", "repo").value();
  const std::string expired = services.access.issuePass(repository, shaOf(1), currentTime() - 1);
  EXPECT_FALSE(services.access.acceptsPass(expired, repository, shaOf(1)));
}

TEST_F(WithAnApp, AJobCannotRaiseWhatTheBotGranted) {
  std::vector<StoredUpload> heard;
  services.onUpload = [&](const StoredUpload& stored) { heard.push_back(stored); };
  services.authoriseUpload = [](const std::string& token, auto&&...) -> std::optional<UploadGrant> {
    if (token != "oidc") return std::nullopt;
    return UploadGrant{{"org", "repo", 1, Visibility::knownPrivate, true}, false};
  };
  EXPECT_EQ(upload("forged").status, 401);
  upload("oidc", {{"X-Benchwarmer-Trusted", "true"}, {"X-Benchwarmer-Visibility", "public"}});
  ASSERT_EQ(heard.size(), 1);
  EXPECT_FALSE(heard[0].run.trusted);
  EXPECT_EQ(heard[0].repository.visibility, Visibility::knownPrivate);
}

}  // namespace
}  // namespace benchwarmer::testing
