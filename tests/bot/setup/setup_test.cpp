#include "analysis/support/error.hpp"
#include "bot/setup/organisation.hpp"
#include "tests/bot/setup/app_fixture.hpp"
#include "tests/bot/web/browser.hpp"

namespace benchwarmer::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

struct SettingUp : BesideGitHub {
  // The path of the latest link in the log.
  std::string startWithoutApp() {
    server.environment["BENCHWARMER_GITHUB_API_URL"] = github.apiUrl();
    server.start();
    const std::string log = server.log();
    const size_t start = log.rfind("/-/setup?token=");
    return log.substr(start, log.find('"', start) - start);
  }
};

TEST_F(SettingUp, AnAdminCreatesTheAppDespiteARestartAndSetUpCloses) {
  const std::string link = startWithoutApp();
  const fake::App needed = github.state().app;
  Browser browser;
  browser.open(server.url(link));
  browser.type("input[name=organisation]", " https://github.com/orgs/acme/repositories?type=all ");
  browser.follow("button.primary");
  server.stop();
  server.start();
  browser.click("form[method=post] button");
  EXPECT_EQ(browser.text("a[href$='/installations/new']"), "Install it on GitHub");
  EXPECT_THAT(browser.consoleErrors(), ::testing::IsEmpty());

  const fake::App created = github.state().app;
  EXPECT_EQ(created.owner, "acme");
  EXPECT_EQ(created.permissions, needed.permissions);
  EXPECT_THAT(created.events, ::testing::UnorderedElementsAreArray(needed.events));
  EXPECT_EQ(fs::status(server.dataDirectory() / "_server/app.json").permissions(),
            fs::perms::owner_read | fs::perms::owner_write);
  EXPECT_THAT(server.log(),
              AllOf(Not(HasSubstr("PRIVATE KEY")), Not(HasSubstr(created.clientSecret))));
  EXPECT_EQ(server.get(link).status, 404);

  github.connect(server.url());
  github.createRepository("acme/proofs");
  github.install("acme");
  github.comment("acme/proofs", github.openPull("acme/proofs"), "maintainer", "!bench help");
  github.awaitComment("acme/proofs", 1, "!bench cancel");

  server.stop();
  server.start();
  EXPECT_EQ(server.get(link).status, 404);
  const ProcessResult doctor = server.runCommand({"doctor"});
  EXPECT_EQ(doctor.exitCode, 0) << doctor.out;
}

TEST_F(SettingUp, TheAdminIsToldThatOutsideCollaboratorsNeedAPublicApp) {
  Browser browser;
  browser.open(server.url(startWithoutApp()));
  EXPECT_THAT(browser.text("label:has(input[name=public])"),
              HasSubstr("Outside collaborators cannot sign in to a private App"));
  browser.click("input[name=public]");
  browser.click("button.primary");
  browser.click("form[method=post] button");
  EXPECT_EQ(browser.text("a[href$='/installations/new']"), "Install it on GitHub");

  github.edit([](fake::State& state) { state.outsiders = {state.browserUser = "reader"}; });
  const auto consent = [&] { return httpGet(server.get("/-/login").headers["location"]).status; };
  EXPECT_EQ(consent(), 302);
  github.edit([](fake::State& state) { state.app.isPublic = false; });
  EXPECT_EQ(consent(), 404);
}

TEST_F(SettingUp, OnlyTheLatestLinkOpensIt) {
  const std::string old = startWithoutApp();
  server.stop();
  const std::string link = startWithoutApp();
  for (const std::string& path :
       {old, std::string("/-/setup"), std::string("/-/setup/done?code=x")}) {
    EXPECT_EQ(server.get(path).status, 403) << path;
  }
  EXPECT_EQ(server.get(link).status, 200);
  EXPECT_EQ(server.get(link + "&organisation=a%3Fb").status, 400);
  EXPECT_THAT(github.state().calls, ::testing::IsEmpty());
}

TEST_F(SettingUp, WithoutABaseUrlItSaysWhatToSet) {
  server.environment["BENCHWARMER_BASE_URL"] = std::nullopt;
  EXPECT_THAT(server.get(startWithoutApp() + "&organisation=acme").body,
              AllOf(HasSubstr("BENCHWARMER_BASE_URL"), Not(HasSubstr("<form"))));
}

TEST(TypedOrganisation, IsReadFromANameOrAnyOfItsAddresses) {
  for (const char* typed :
       {"acme", " @acme\r\n", "acme/proofs", "github.com/acme", "https://github.com/acme/",
        "HTTPS://GitHub.com/orgs/acme/repositories", "https://www.github.com/acme?tab=people#top",
        "https://github.com/organizations/acme/settings/apps", "http://ghe:8080/acme/proofs/pull/1",
        "git@github.com:acme/proofs.git"}) {
    EXPECT_EQ(typedOrganisation(typed), "acme") << typed;
  }
  EXPECT_EQ(typedOrganisation(" "), "");
  for (const char* typed : {"https://github.com/", "https://github.com/settings/apps", "@",
                            "github.com/orgs", "github.com/enterprises/big", "Acme Corp"}) {
    EXPECT_THROW(typedOrganisation(typed), InputError) << typed;
  }
}

using Doctor = BesideGitHub;

TEST_F(Doctor, NamesAnInstallationThatIsIgnored) {
  startAsApp();
  github.install("other");
  const std::string ignored = "Installations: other is ignored";
  EXPECT_THAT(server.runCommand({"doctor"}).out,
              AllOf(HasSubstr("FAIL  " + ignored), HasSubstr("BENCHWARMER_ALLOWED_OWNERS")));
  github.install("acme");
  EXPECT_THAT(server.runCommand({"doctor"}).out, HasSubstr("warn  " + ignored));
}

TEST_F(Doctor, NamesEachFaultOfTheAppAndItsCure) {
  startAsApp();
  github.edit([](fake::State& state) {
    state.app.permissions["checks"] = "read";
    std::erase(state.app.events, "workflow_run");
    state.app.webhookUrl = "https://elsewhere.example/webhook";
  });
  const ProcessResult result = server.runCommand({"doctor"});
  EXPECT_EQ(result.exitCode, 1);
  EXPECT_THAT(result.out,
              AllOf(HasSubstr("ok    Key"), HasSubstr("ok    Disk"),
                    HasSubstr("FAIL  Permissions: the App lacks checks (write)\n"),
                    HasSubstr("/organizations/acme/settings/apps/benchwarmer/permissions"),
                    HasSubstr("FAIL  Events: the App does not get workflow_run\n"),
                    HasSubstr("Set the webhook URL to " + server.url("/webhook")),
                    HasSubstr("/installations/new")));
}

TEST_F(Doctor, FindsAWrongKeyASilentServerAndABadDataDirectory) {
  startAsApp();
  server.stop();
  server.environment["BENCHWARMER_APP_ID"] = "1";
  server.environment["BENCHWARMER_DATA_DIR"] = github.privateKeyFile() / "data";
  const ProcessResult result = server.runCommand({"doctor"});
  EXPECT_EQ(result.exitCode, 1);
  EXPECT_THAT(result.out,
              AllOf(HasSubstr("FAIL  Key"), HasSubstr("FAIL  Base URL"), HasSubstr("FAIL  Disk")));
}

}  // namespace
}  // namespace benchwarmer::testing
