#include "analysis/support/text.hpp"
#include "tests/bot/web/site_fixture.hpp"

// What the pages make of the table of metrics, of methods, of linters and of C.
namespace benchwarmer::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

struct ShownFigures : ServedSite {
  json::Document list(const std::string& path, const std::string& repository = "org/repo") {
    return json::Document(server.get("/-/api/repositories/" + repository + path).body);
  }
};

TEST_F(ShownFigures, EveryMetricHasAChartABadgeAndAField) {
  const std::string page = server.get("/org/repo").body;
  const json::Document commits = list("/commits");
  for (const MetricRow& row : kMetrics) {
    EXPECT_THAT(page, HasSubstr(fmt::format("{} by commit", row.totalLabel)));
    EXPECT_GT(commits["items"].items().at(0)[row.totalKey].number(), 0) << row.totalKey;
    EXPECT_THAT(server.get(fmt::format("/org/repo/badge.svg?metric={}", row.totalKey)).body,
                AllOf(HasSubstr(toLower(row.totalLabel)), Not(HasSubstr("no data"))));
  }
  for (const std::string name : {"build", "path", "memory"}) {
    EXPECT_EQ(server.get("/org/repo/badge.svg?metric=" + name).status, 200);
  }
}

TEST_F(ShownFigures, AChangeOfMethodIsMarkedAndIsNoStep) {
  for (int commit = 1; commit <= kCommits; ++commit) {
    benchwarmer::Run run = runAt(commit);
    if (commit < 5) run.method = kMethod - 1;
    Headers headers = isPublic;
    headers["X-Benchwarmer-Commit-Time"] = fmt::format("2026-03-0{}T12:00:00Z", commit);
    store(at(commit, "", "org/upgraded"), archiveOf(run), headers);
  }
  for (const std::string page : {"", "/history?module=Sample.M00001"}) {
    EXPECT_THAT(server.get("/org/repo" + page).body, HasSubstr("class=\"change\""));
    EXPECT_THAT(server.get("/org/upgraded" + page).body,
                AllOf(HasSubstr("<line class=\"method\""), HasSubstr(">new method<"),
                      Not(HasSubstr("class=\"change\"")), Not(HasSubstr("?base=" + shaOf(4)))));
  }
  const json::Document commit = list("/commits?q=" + shaOf(5), "org/upgraded");
  EXPECT_FALSE(commit["items"].items().at(0)["heartbeats_change"]);
  const json::Document home(server.get("/-/api/repositories?q=upgraded").body);
  EXPECT_EQ(home["items"].items().at(0)["recent_change"].number(), 0);

  const std::string comparison = "/compare/" + shaOf(5) + "?base=" + shaOf(4);
  EXPECT_EQ(list(comparison, "org/upgraded")["verdict"].string(), "incomplete");
  store(at(4, "", "org/upgraded"), archiveOf(runAt(5)));
  benchwarmer::Run old = runAt(4);
  old.method = kMethod - 1;
  store(at(4, "", "org/upgraded"), archiveOf(old));
  EXPECT_EQ(list(comparison, "org/upgraded")["verdict"].string(), "unchanged");
}

TEST_F(ShownFigures, LintersAreRankedAndStepsAreShownButNotCountedAsModules) {
  store(at(9), archiveOf(withLintersAndLinking(runAt(8))), isPublic);
  const std::string page = server.get(at(9)).body;
  EXPECT_THAT(page, AllOf(HasSubstr("Modules (4)"), HasSubstr("C and linking (2)"),
                          HasSubstr("class=\"bar path step\"><title>tool:exe")));
  EXPECT_LT(page.find("dearLinter"), page.find("cheapLinter"));

  const std::string run = "/runs/" + shaOf(9);
  EXPECT_EQ(list(run + "/modules")["total"].integer(), 4);
  EXPECT_EQ(list(run + "/steps")["items"].items().at(0)["seconds"].number(), 70);
  EXPECT_EQ(list(run + "/linters")["items"].items().at(0)["heartbeats"].number(), 2000);
  EXPECT_EQ(list("/compare/" + shaOf(9) + "/steps?base=" + shaOf(8))["total"].integer(), 2);
  EXPECT_THAT(server.get(at(9, "?view=modules&base=" + shaOf(8))).body, Not(HasSubstr("tool:exe")));
}

}  // namespace
}  // namespace benchwarmer::testing
