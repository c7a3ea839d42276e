#include "tests/bot/web/browser.hpp"

#include "tests/bot/web/site_fixture.hpp"

namespace benchwarmer::testing {
namespace {

using InABrowser = ServedSite;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

TEST_F(InABrowser, AMaintainerWalksFromHomeToTheRegressedDeclarationOnAnyScreen) {
  Browser browser;
  browser.open(server.url("/"));
  browser.click("tbody a[href='/org/repo']");
  browser.type("a.point[tabindex='0']", kLeftKey);
  EXPECT_THAT(browser.text(".chart output"), HasSubstr(shaOf(kCommits - 1).substr(0, 7)));
  browser.click("a.change path");
  browser.click(".tabs a[href*=findings]");
  EXPECT_THAT(browser.text("td .worse"), HasSubstr("+200%"));
  browser.click("td a[href*='declaration=']");
  EXPECT_EQ(browser.text(".chart strong"), "150,000");
  EXPECT_EQ(browser.text("h1"), "Sample.slow");

  browser.setWidth(360);
  for (const std::string& page : pagesOf("org/repo")) {
    browser.open(server.url(page));
    EXPECT_EQ(browser.evaluate("return document.documentElement.scrollWidth <= innerWidth"), "true")
        << page;
  }
  EXPECT_THAT(browser.consoleErrors(), IsEmpty());
}

TEST_F(InABrowser, SearchingSortingAndComparingNeedNoScript) {
  Browser browser(false);
  browser.open(server.url(at(5, "?view=declarations")));
  EXPECT_EQ(browser.text("tbody td"), "Sample.slow");
  browser.click("th a[href*='sort=heartbeats']");
  EXPECT_EQ(browser.text("th[aria-sort=ascending]"), "Heartbeats");
  browser.type("input[name=q]", std::string("ONERROR") + kEnterKey);
  EXPECT_EQ(browser.text("tbody tr:only-child td"), kAwkwardName);

  browser.open(server.url("/org/repo"));
  EXPECT_EQ(browser.evaluate("return document.querySelector('a.point[tabindex=\"0\"]')"), "null");
  browser.open(server.url("/org/repo/compare"));
  browser.follow("a[href='?base=" + shaOf(4) + ".1']");
  browser.follow("a[href$='head=" + shaOf(8) + ".1']");
  EXPECT_EQ(browser.text("a[href*='/compare/']"), "Diff on GitHub");
  EXPECT_THAT(browser.text("main"), HasSubstr("Sample.slow"));
}

}  // namespace
}  // namespace benchwarmer::testing
