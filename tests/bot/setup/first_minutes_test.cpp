#include <optional>
#include <string>

#include "storage/system/digest.hpp"
#include "tests/bot/setup/app_fixture.hpp"
#include "tests/bot/web/browser.hpp"
#include "tests/runner/measure/lean_project.hpp"

// A new server, as its admin, a member and a passer-by see it in a browser.
namespace benchwarmer::testing {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::UnorderedElementsAre;

struct FirstMinutes : BesideGitHub {
  std::string pageText(const std::string& path) {
    browser.open(server.url(path));
    return browser.text("main");
  }

  void awaitOnPage(const std::string& path, const std::string& text) {
    EXPECT_TRUE(eventually([&] {
      return server.get(path, bearer(kUploadToken)).body.find(text) != std::string::npos;
    })) << path
        << " never had " << text;
  }

  void enterToken(const std::string& token) {
    browser.type("input[name=token]", token);
    browser.follow("form.stacked button");
  }

  void signOut() { browser.follow("form[action$='/logout'] button"); }

  void consentAs(const std::string& user) {
    github.edit([&](fake::State& state) { state.browserUser = user; });
  }

  void theHomePageTellsEachRepositorysState() {
    EXPECT_THAT(pageText("/"), Not(HasSubstr("Install")));
    browser.follow(".top a[href='/-/login']");
    EXPECT_TRUE(eventually([&] { return pageText("/").find("Install") != std::string::npos; }));
    EXPECT_EQ(browser.text("a[href$='/installations/new']"), "Install the App");
    signOut();

    fake::Files bare = fake::leanProjectFiles();
    bare.erase(fake::kWorkflowPath);
    github.createRepository("acme/secret", fake::leanProjectFiles(), true);
    github.createRepository("acme/bare", bare);
    github.createRepository("acme/site", {{"index.html", "Hello"}});
    github.createRepository("other/proofs");
    github.install("acme");
    github.install("other");
    browser.open(server.url("/-/login"));
    EXPECT_TRUE(eventually([&] {
      return pageText("/").find("Not checked") == std::string::npos &&
             browser.texts("#installed tbody tr").size() == 4;
    }));
    EXPECT_THAT(browser.texts("#installed tbody tr"),
                UnorderedElementsAre(HasSubstr("acme/secret\tReady"),
                                     HasSubstr("acme/bare\tMissing its workflow"),
                                     HasSubstr("acme/site\tNot a Lean project"),
                                     HasSubstr("other/proofs\tNot allowed")));
    EXPECT_EQ(browser.text("a[href*='/acme/bare/new/main?filename=']"), "Add the workflow");
    signOut();
    EXPECT_THAT(pageText("/"), AllOf(HasSubstr("acme/bare"), Not(HasSubstr("secret")),
                                     Not(HasSubstr("other/")), Not(HasSubstr("TOKEN"))));
  }

  void signingInKeepsThePageThatWasAskedFor() {
    const std::string asked = "/acme/secret?view=runs";
    consentAs("");
    EXPECT_THAT(pageText(asked), HasSubstr("If this is a private repository"));
    browser.follow("main a[href='/-/login']");
    EXPECT_THAT(browser.text("main"), HasSubstr("declined"));
    consentAs("reader");
    github.fail({.path = "/login/oauth/access_token"});
    browser.follow("a.primary");
    EXPECT_THAT(browser.text("main"), HasSubstr("GitHub did not complete the sign-in"));

    // While this tab waits on GitHub's page, another begins and fails.
    github.fail({.path = "/login/oauth/authorize"});
    browser.follow("a.primary");
    const std::string onGitHub = browser.url();
    consentAs("");
    const std::string first = browser.openTab(server.url("/-/login?next=/acme/bare"));
    browser.turnTo(first);
    consentAs("reader");
    browser.open(onGitHub);
    EXPECT_EQ(browser.url(), server.url(asked));
    EXPECT_EQ(browser.text("h1"), "acme/secret");
  }

  void everyRequestStaysListed() {
    const std::string requests = "/acme/secret?view=requests";
    const auto bench = [&] {
      const int pull = github.openPull("acme/secret", {.changes = {{"A.lean", randomToken()}}});
      github.comment("acme/secret", pull, "maintainer", "!bench");
      return github.awaitDispatch(github.head("acme/secret", pull));
    };
    const fake::WorkflowRun failing = bench();
    github.conclude(failing.id, "failure");
    bench();
    github.comment("acme/secret", 2, "maintainer", "!bench cancel");
    bench();
    awaitOnPage(requests, ">failed<");
    awaitOnPage(requests, ">cancelled<");
    pageText(requests + "&q=!bench");
    EXPECT_THAT(browser.texts("#list tbody tr"),
                ElementsAre(AllOf(HasSubstr("#3"), HasSubstr("queued")),
                            AllOf(HasSubstr("#2"), HasSubstr("cancelled")),
                            AllOf(HasSubstr("#1"), HasSubstr("failed"))));
    EXPECT_EQ(browser.text(fmt::format("#list a[href$='/actions/runs/{}']", failing.id)), "log");
    pageText(requests + "&q=%232");
    EXPECT_EQ(browser.text("#list h2"), "1 request");
    EXPECT_THAT(pageText("/"), AllOf(HasSubstr("Being measured"), HasSubstr("queued")));

    github.setArchived("acme/secret", true);
    EXPECT_TRUE(eventually([&] { return pageText("/").find("queued") == std::string::npos; }));
    EXPECT_THAT(pageText(requests + "&q=%233"), HasSubstr("archived"));
  }

  void aSilentGitHubIsNotTakenForARefusal() {
    browser.open(server.url("/-/login?next=/health"));
    github.fail({.path = "/user/installations", .times = -1});
    const std::string unchecked = pageText("/acme/secret");
    EXPECT_THAT(unchecked, HasSubstr("could not be checked"));
    EXPECT_EQ(pageText("/acme/absent"), unchecked);
    EXPECT_THAT(pageText("/"), AllOf(HasSubstr("could not be checked"), HasSubstr("acme/bare")));
  }

  Browser browser;
};

TEST_F(FirstMinutes, WithTheApp) {
  server.environment["BENCHWARMER_RECONCILE_SECONDS"] = "2";
  startAsApp();
  consentAs("maintainer");
  theHomePageTellsEachRepositorysState();
  signingInKeepsThePageThatWasAskedFor();
  everyRequestStaysListed();
  aSilentGitHubIsNotTakenForARefusal();
}

TEST_F(FirstMinutes, WithoutAnAppThePrintedStepsLeadTheOwnerToTheRun) {
  server.environment["BENCHWARMER_BASE_URL"] = std::nullopt;
  server.environment["BENCHWARMER_SCOPED_TOKENS"] = "for-other=other";
  server.start();
  EXPECT_THAT(pageText("/"), AllOf(Not(HasSubstr("/-/setup")), Not(HasSubstr("bench.sh"))));
  browser.follow("main a[href='/-/login/token']");
  enterToken("a guess");
  EXPECT_THAT(browser.text("[role=alert]"), HasSubstr("not one of this server's tokens"));
  enterToken(fmt::format(" {} ", kUploadToken));
  EXPECT_THAT(browser.text("#first-steps"), HasSubstr("/-/setup"));

  LeanProject project(LeanProject::Files{{"Demo/A.lean", "theorem one : 1 = 1 := rfl\n"}});
  project.skipToolchainCheck();
  git(project.root(), {"remote", "add", "origin", "https://github.com/acme/proofs.git"});
  const std::string printed = browser.text("#first-steps pre");
  const auto upload = [&](const std::optional<std::string>& visibility) {
    return outputOf({{"bash", "-c", printed},
                     project.root(),
                     {{"BENCH_AUTH_TOKEN", kUploadToken},
                      {"BENCH_VISIBILITY", visibility},
                      {"GITHUB_ACTIONS", std::nullopt},
                      {"GITHUB_EVENT_PATH", std::nullopt},
                      {"GITHUB_REPOSITORY", std::nullopt},
                      {"RUNNER_TEMP", std::nullopt}}});
  };
  const std::string run = "/acme/proofs/" + git(project.root(), {"rev-parse", "HEAD"});
  EXPECT_THAT(upload(std::nullopt),
              AllOf(HasSubstr(server.url(run)), HasSubstr("BENCH_VISIBILITY=public")));
  store(at(1, "", "acme/classic"), classic);
  pageText("/");
  EXPECT_THAT(browser.texts("#list td:first-child"), ElementsAre("acme/classic", "acme/proofs"));
  EXPECT_THAT(pageText("/acme/proofs"), HasSubstr("BENCH_VISIBILITY=public"));

  signOut();
  for (const std::string& path : {std::string("/acme"), run + "/artifact", run}) {
    EXPECT_THAT(pageText(path), HasSubstr("If this is a private repository")) << path;
  }
  browser.follow(".top a[href='/-/login']");
  enterToken("for-other");
  EXPECT_EQ(browser.url(), server.url(run));
  EXPECT_EQ(browser.text("h1"), "Not found");
  EXPECT_THAT(pageText("/"), AllOf(Not(HasSubstr("acme")), Not(HasSubstr("/-/setup"))));

  upload("public");
  EXPECT_THAT(pageText(run), HasSubstr("Demo.A"));
}

}  // namespace
}  // namespace benchwarmer::testing
