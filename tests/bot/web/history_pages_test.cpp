#include "tests/bot/routes/served_fixture.hpp"
#include "tests/bot/web/browser.hpp"
#include "tests/support/history_samples.hpp"

namespace benchwarmer::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

struct HistoryInABrowser : Served {
  void SetUp() override { server.start(); }

  void upload(const benchwarmer::Run& run) {
    store("/org/repo/" + run.commit, archiveOf(run), isPublic);
  }
  void open(const std::string& rest = "") { browser.open(server.url("/org/repo" + rest)); }

  static std::string chart(const std::string& title) {
    return ".chart:has([aria-label='" + title + " by commit']) ";
  }
  static std::string rowOf(int commit) {
    return "tbody tr:has(a[href^='/org/repo/" + shaOf(commit) + "'])";
  }
  int count(const std::string& selector) {
    return std::stoi(
        browser.evaluate("return document.querySelectorAll(\"" + selector + "\").length"));
  }

  Browser browser;
};

TEST_F(HistoryInABrowser, TimesAreSteadyAndOnlyTheNewestCommitsRealRiseIsMarked) {
  for (int commit = 1; commit <= 20; ++commit) {
    upload(runOfCommit(commit, 10'000, commit > 10 ? 2 : 1));
  }
  open();
  EXPECT_EQ(browser.text(chart("Build time") + "strong"), "14.0s");
  EXPECT_EQ(browser.text(chart("Longest build path") + "strong"), "8.00s");
  EXPECT_EQ(count("a.change"), 0);
  EXPECT_THAT(server.get("/org/repo/badge.svg?metric=build").body, HasSubstr("14.0s"));
  browser.click(".choices a[href*=measured]");
  EXPECT_EQ(browser.text(chart("Build time") + "strong"), "28.0s");

  upload(runOfCommit(21, 16'000, 3));
  open();
  EXPECT_EQ(browser.text(chart("Build time") + "strong"), "17.0s");
  for (const char* title : {"Heartbeats", "Build time"}) {
    EXPECT_EQ(count(chart(title) + "a.change[href*='" + shaOf(21) + "?base=']"), 1) << title;
  }
  const json::Document latest(server.get("/-/api/repositories/org/repo/commits").body);
  EXPECT_NEAR(latest["items"].items().at(0)["build_seconds"].number(), 51, 0.01);
  EXPECT_NEAR(latest["items"].items().at(0)["steady_build_seconds"].number(), 17, 0.01);
  EXPECT_THAT(browser.consoleErrors(), IsEmpty());
}

TEST_F(HistoryInABrowser, FailuresAreShownAndTakeNoChartOrBlameWithThem) {
  const auto timed = [](benchwarmer::Run run, const std::string& error = "") {
    run.benchmarks = {{.name = "parser", .seconds = {1.5}, .error = error}};
    return run;
  };
  upload(timed(runOfCommit(1)));
  upload(timed(withoutHeartbeats(runOfCommit(2))));
  upload(timed(runOfCommit(3)));
  upload(withFailedBuild(runOfCommit(4)));
  upload(timed(runOfCommit(5, 20'000), "exit code 1"));
  upload(withFailedBuild(runOfCommit(6)));
  open();
  EXPECT_THAT(browser.text(".heading"), HasSubstr("Change 6"));
  EXPECT_THAT(browser.text(".warning"), HasSubstr("failed since " + shaOf(6).substr(0, 7)));
  EXPECT_THAT(browser.text(rowOf(2)),
              AllOf(HasSubstr("no heartbeats for module Lib.Slow"), HasSubstr("18,000")));
  EXPECT_THAT(browser.text(rowOf(4)), HasSubstr("the build failed"));
  EXPECT_THAT(browser.text(rowOf(5)),
              AllOf(HasSubstr("spans 2 commits"), HasSubstr("benchmark parser failed")));
  EXPECT_EQ(count(chart("Heartbeats") + "a.change"), 1);
  EXPECT_EQ(count(chart("Heartbeats") + "a.failure"), 2);
  EXPECT_THAT(browser.text(chart("parser") + "figcaption"),
              AllOf(HasSubstr("1.50s"), HasSubstr("last at " + shaOf(3).substr(0, 7))));
  browser.click(rowOf(4) + " a");
  EXPECT_THAT(browser.text(".heading .actions"),
              HasSubstr("Compare with " + shaOf(3).substr(0, 7)));
}

TEST_F(HistoryInABrowser, ADeclarationKeepsItsPastWhenMovedAndIsNotCurrentWhenRemoved) {
  upload(runOfCommit(1));
  upload(runOfCommit(2, 20'000));
  upload(withModuleMoved(runOfCommit(3, 20'000), "Lib.Sums"));
  open("/history?module=Lib.Slow&declaration=slow");
  browser.click(".warning a[href*='Lib.Sums']");
  EXPECT_THAT(browser.text(rowOf(2)), HasSubstr("+100%"));
  EXPECT_THAT(browser.text(rowOf(3)), HasSubstr("moved from Lib.Slow to Lib.Sums"));
  EXPECT_EQ(count(".warning"), 0);

  auto without = runOfCommit(4);
  without.modules.pop_back();
  upload(without);
  open("/history?module=Lib.Sums&declaration=slow");
  EXPECT_THAT(browser.text(".warning"), HasSubstr("removed by " + shaOf(4).substr(0, 7)));
  EXPECT_THAT(browser.text("figcaption"), HasSubstr("last at " + shaOf(3).substr(0, 7)));
}

TEST_F(HistoryInABrowser, WithoutTheAppCommitsHaveGitsFactsAndOrder) {
  for (const int commit : {2, 3, 1}) upload(runOfCommit(commit));
  open();
  EXPECT_THAT(browser.text(".heading"), HasSubstr("Change 3"));
  browser.type("input[name=q]", std::string("#102") + kEnterKey);
  EXPECT_THAT(browser.text("tbody tr:only-child"),
              AllOf(HasSubstr("Change 2"), HasSubstr("maintainer")));
}

TEST_F(HistoryInABrowser, AMarkIsHitByANearTapAndReachedByTheKeyboard) {
  for (int commit = 1; commit <= 40; ++commit) {
    upload(runOfCommit(commit, commit < 25 ? 10'000 : 20'000));
  }
  const std::string comparison = shaOf(25) + "?base=" + shaOf(24);
  browser.setWidth(360);
  for (const int side : {-1, 1}) {
    open();
    const json::Document box(
        browser.evaluate("const mark = document.querySelector('a.change path'); "
                         "mark.scrollIntoView({block: 'center'});"
                         "return mark.getBoundingClientRect().toJSON()"));
    browser.tapAt(static_cast<int>(box[side < 0 ? "left" : "right"].number()) + 10 * side,
                  static_cast<int>(box["top"].number() + box["height"].number() / 2));
    EXPECT_THAT(browser.text("main:has(.tabs a[href*=findings])"), HasSubstr("slow"));
    EXPECT_THAT(browser.url(), HasSubstr(comparison));
  }
  open();
  for (int presses = 0; presses < 30 && count("a.change:focus") == 0; ++presses) {
    browser.press(kTabKey);
  }
  EXPECT_THAT(browser.text(".chart output"), HasSubstr("From 18,000 to 28,000"));
  browser.press(kEnterKey);
  EXPECT_THAT(browser.text("main:has(.tabs a[href*=findings])"), HasSubstr("slow"));
  EXPECT_THAT(browser.url(), HasSubstr(comparison));
}

}  // namespace
}  // namespace benchwarmer::testing
