#include <algorithm>
#include <regex>
#include <tuple>

#include "analysis/support/text.hpp"
#include "tests/bot/web/site_fixture.hpp"

namespace benchwarmer::testing {
namespace {

using Pages = ServedSite;
using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::StartsWith;

TEST_F(Pages, KeepNamesAsTextUnderAStrictPolicy) {
  std::vector<std::string> pages = pagesOf("org/repo");
  pages.push_back("/org/repo/history?module=Sample.M00001&declaration=" +
                  percentEncode(kAwkwardName));
  pages.push_back(at(5, "?view=modules&q=" + percentEncode(kAwkwardName)));
  pages.push_back(at(5, "?folder=" + percentEncode(kAwkwardName)));
  for (const std::string& page : pages) {
    HttpReply reply = server.get(page);
    EXPECT_EQ(reply.status, 200) << page;
    EXPECT_THAT(reply.headers["content-security-policy"],
                AllOf(StartsWith("default-src 'none'"), Not(HasSubstr("unsafe"))));
    EXPECT_THAT(reply.body, AllOf(Not(HasSubstr("<img src=x")), Not(HasSubstr("nan%")))) << page;
  }
}

TEST_F(Pages, LinkOnlyToWhatExists) {
  const std::regex link(R"re(href="([/?][^"]*)")re");
  std::set<std::string> followed;
  for (const std::string& page : pagesOf("org/repo")) {
    const std::string html = server.get(page).body;
    for (std::sregex_iterator found(html.begin(), html.end(), link), end; found != end; ++found) {
      std::string url = replaceAll((*found)[1].str(), "&amp;", "&");
      url = url.substr(0, url.find('#'));
      if (url.starts_with('?')) url.insert(0, page.substr(0, page.find('?')));
      if (followed.insert(url).second) {
        EXPECT_EQ(server.get(url).status, 200) << page << " links to " << url;
      }
    }
  }
  EXPECT_GT(followed.size(), 100U);
}

TEST_F(Pages, APrivateRepositoryReadsLikeOneThatDoesNotExist) {
  for (int commit : {4, 5}) {
    store(at(commit, "", "org/secret"), archiveOf(runAt(commit)), isPrivate);
  }
  std::vector<std::string> paths = pagesOf("org/secret");
  paths.insert(paths.end(), {"/org/secret/badge.svg", "/-/api/repositories/org/secret/requests",
                             "/-/api/repositories/org/secret/commits",
                             "/-/api/repositories/org/secret/runs/" + shaOf(5) + "/modules"});
  for (const std::string& path : paths) {
    for (const Headers& client : {Headers(), Headers{{"Accept", "text/html"}}}) {
      const HttpReply reply = server.get(path, client);
      EXPECT_EQ(reply.status, 404) << path;
      EXPECT_EQ(reply.body, server.get(replaceAll(path, "secret", "absent"), client).body);
    }
    EXPECT_EQ(server.get(path, bearer(kUploadToken)).status, 200) << path;
  }
  for (const char* list : {"/", "/-/api/repositories"}) {
    EXPECT_THAT(server.get(list).body, AllOf(HasSubstr("org/repo"), Not(HasSubstr("secret"))));
  }
}

TEST_F(Pages, ChartsMarkTheChangeTheToolchainAndDeclaredBenchmarks) {
  EXPECT_THAT(server.get("/ORG/Repo/").body,
              AllOf(HasSubstr("class=\"change\" href=\"" + at(5, "?base=" + shaOf(4))),
                    HasSubstr(">v4.34.0</text>"), HasSubstr("parser by commit")));
}

TEST_F(Pages, ARunLinksToItsSourceViewersAndArtifact) {
  EXPECT_THAT(
      server.get(at(5)).body,
      AllOf(HasSubstr("/blob/" + shaOf(5) + "/Sample/M00001.lean#L7"), HasSubstr("ui.perfetto.dev"),
            HasSubstr(at(5, ".1/profiler/Sample.M00001")), HasSubstr(at(5, ".1/artifact")),
            HasSubstr("Compare with " + shaOf(4).substr(0, 7))));
}

TEST_F(Pages, TwoRunsOfOneCommitCanBeCompared) {
  store(at(4), archiveOf(runAt(5)), isPublic);
  const std::string page = at(4, "?view=findings&base=" + shaOf(4));
  EXPECT_THAT(server.get(page).body, HasSubstr("+200%"));
  EXPECT_THAT(server.get(page + "&run=1").body, HasSubstr("-67%"));
  EXPECT_THAT(server.get(page + "&base_run=2").body, HasSubstr("0 findings"));
  EXPECT_THAT(server.get(at(3, "?base=" + shaOf(3))).body, HasSubstr("a run with itself"));
}

TEST_F(Pages, ClassicRunsShowSeconds) {
  store(at(1, "", "org/old"), classic, isPublic);
  EXPECT_THAT(server.get(at(1, "", "org/old")).body, HasSubstr("Build time by folder"));
  EXPECT_THAT(server.get("/org/old/badge.svg").body, HasSubstr("build time: 3"));
}

TEST_F(Pages, ABadRequestNamesItsCause) {
  for (const auto& [path, cause] : std::map<std::string, std::string>{
           {at(5, "?view=modules&sort=colour"), "sort must be one of"},
           {at(5, "?view=modules&page=-1"), "page must be a whole number"},
           {at(5, "?base=" + shaOf(99)), "No run is stored for commit " + shaOf(99)},
           {at(5, "?run=9"), "has no run 9"},
           {"/org/repo/history", "needs the name of a module"}}) {
    const HttpReply reply = server.get(path);
    EXPECT_EQ(reply.status / 100, 4) << path;
    EXPECT_THAT(reply.body, HasSubstr(cause));
  }
}

TEST_F(Pages, TheApiGivesEveryRowOnceAcrossPages) {
  std::vector<double> costs;
  std::set<std::string> names;
  std::string url =
      server.url("/-/api/repositories/org/repo/runs/" + shaOf(5) + "/declarations?per_page=7");
  while (!url.empty()) {
    const json::Document page(httpGet(url).body);
    for (const json::View item : page["items"].items()) {
      costs.push_back(item["heartbeats"].number());
      names.insert(item["declaration"].string());
    }
    url = page["next"].stringOr();
  }
  EXPECT_EQ(names.size(), 82U);
  EXPECT_EQ(costs.size(), 82U);
  EXPECT_TRUE(std::is_sorted(costs.rbegin(), costs.rend()));
}

TEST_F(Pages, CsvHoldsEveryRowUnlessAPageIsAskedFor) {
  store(at(9), archiveOf(sampleRun(101, 100)), isPublic);
  const auto rows = [&](const std::string& query) {
    const std::string path = "/-/api/repositories/org/repo/runs/" + shaOf(9) + "/declarations";
    return std::ranges::count(server.get(path + "?format=csv" + query).body, '\n') - 1;
  };
  EXPECT_EQ(rows(""), 10'100);
  EXPECT_EQ(rows("&page=2"), 100);
  EXPECT_EQ(rows("&per_page=7"), 7);
}

TEST_F(Pages, AModulesPartsAddUpInHeartbeatsOrInSeconds) {
  store(at(9), archiveOf(withLintersAndLinking(runAt(5))), isPublic);
  store(at(10), classic, isPublic);
  for (const auto& [commit, module, total] :
       {std::tuple(9, "Sample.M00001", "heartbeats"), std::tuple(10, "Demo.Slow", "seconds")}) {
    const std::string run = "/-/api/repositories/org/repo/runs/" + shaOf(commit);
    const json::Document parts(server.get(run + "/parts?module=" + module).body);
    const json::Document modules(server.get(run + "/modules?q=" + module).body);
    double sum = 0;
    for (const json::View part : parts["items"].items()) sum += part["cost"].numberOr(0);
    EXPECT_GT(parts["total"].integer(), 1);
    EXPECT_NEAR(sum, modules["items"].items().at(0)[total].number(), 1e-6) << module;
  }
}

TEST_F(Pages, CsvQuotesNamesAndDisarmsFormulas) {
  EXPECT_EQ(
      server.get("/-/api/repositories/org/repo/runs/" + shaOf(5) + "/declarations?format=csv&q=img")
          .body,
      "declaration,module,line,heartbeats,kernel_heartbeats,limit_share,seconds\r\n"
      "\"'=«<img src=x onerror=alert(1)>, \"\"{{body}}\"\"»\",Sample.M00001,,6000,0,0,\r\n");
}

TEST_F(Pages, EachListHasTheFieldsThatTheOpenApiFileGivesIt) {
  benchwarmer::Run head = withLintersAndLinking(runAt(5));
  head.modules[0].declarations.edit().push_back({.name = "Sample.fresh", .heartbeats = 20'000});
  head.modules[0].sourceHash = "edited";
  *head.modules[0].heartbeats += 20'000;
  store(at(5), archiveOf(head), isPublic);
  const json::Document description(server.get("/-/api/openapi.json").body);
  ASSERT_EQ(description["paths"].members().size(), 19U);
  for (const auto& [pattern, operations] : description["paths"].members()) {
    if (pattern.ends_with("/requests")) continue;  // It takes an App to have any.
    const std::string path =
        replaceAll(replaceAll(pattern, "{owner}/{name}", "org/repo"), "{commit}", shaOf(5));
    const json::Document answer(server.get(path + "?module=Sample.M00001&base=" + shaOf(4)).body);
    const json::View schema =
        operations["get"]["responses"]["200"]["content"]["application/json"]["schema"];
    if (!schema["allOf"]) {
      EXPECT_EQ(answer["schema"].string(), schema["properties"]["schema"]["const"].string());
      continue;
    }
    const json::View reference = schema["allOf"].items()[1]["properties"]["items"]["items"]["$ref"];
    std::vector<std::string_view> described;
    for (const json::View name :
         description["components"]["schemas"][split(reference.view(), '/').back()]["required"]
             .items()) {
      described.push_back(name.view());
    }
    std::vector<std::string_view> given;
    for (const auto& member : answer["items"].items().at(0).members()) {
      if (member.first != "benchmark_seconds:parser") given.push_back(member.first);
    }
    EXPECT_THAT(given, ::testing::UnorderedElementsAreArray(described)) << path;
  }
}

}  // namespace
}  // namespace benchwarmer::testing
