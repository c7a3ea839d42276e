#include "analysis/support/json.hpp"
#include "analysis/support/text.hpp"
#include "tests/bot/conversations/conversation.hpp"
#include "tests/bot/web/browser.hpp"

namespace benchwarmer::testing {
namespace {

struct PastCommits : Conversation {
  void SetUp() override {
    server.environment["BENCHWARMER_CLIENT_ID"] = github.state().app.clientId;
    server.environment["BENCHWARMER_CLIENT_SECRET"] = github.state().app.clientSecret;
    Conversation::SetUp();
  }

  // The App is not told of them, unless one more commit is then pushed.
  std::vector<std::string> addCommits(int count, bool announced) {
    std::vector<std::string> commits;
    github.edit([&](fake::State& state) {
      fake::Repository& repository = state.repositories.begin()->second;
      std::string& tip = repository.branches.at("main");
      for (int number = 1; number <= count; ++number) {
        fake::Commit commit = state.commits.at(tip);
        commit.parents = {tip};
        commit.sha = tip = commits.emplace_back(std::string(38, 'a') + std::to_string(10 + number));
        commit.message = "Step " + std::to_string(number) + "\n\nMore words.";
        state.commits[commit.sha] = commit;
      }
    });
    if (announced) commits.push_back(github.push(kRepo, {{"README", "pushed"}}));
    return commits;
  }

  // As a browser would have it after signing in.
  Headers signedIn(const std::string& user) {
    github.edit([&](fake::State& state) { state.browserUser = user; });
    const auto cookies = [](HttpReply& reply) {
      std::string all;
      for (const std::string_view line : splitLines(reply.headers["set-cookie"])) {
        all += std::string(split(line, ';').front()) + "; ";
      }
      return Headers{{"Cookie", all}};
    };
    HttpReply begun = server.get("/-/login");
    HttpReply done =
        httpGet(httpGet(begun.headers["location"]).headers["location"], cookies(begun));
    return cookies(done);
  }

  int postBackfill(Headers headers, const std::string& origin,
                   const std::string& form = "commits=3") {
    if (!origin.empty()) headers["Origin"] = origin;
    return httpRequest("POST", server.url("/-/backfill/" + kRepo), headers, form).status;
  }

  // Plays every job with the cost that its commit has, until `culprit` has a check against
  // `parent`.
  void measureUntilNamed(const std::map<std::string, double>& costs, const std::string& culprit,
                         const std::string& parent) {
    for (bool named = false; !named;) {
      const fake::WorkflowRun job = github.awaitDispatch();
      const std::string& sha = job.inputs.at("sha");
      benchwarmer::Run run = runCosting(costs.at(sha));
      if (costs.at(sha) == 0) run.failure = "it did not build";
      ASSERT_EQ(github.finish(job, artifactFrom(job, run)).status, 200);
      named = sha == culprit && job.inputs.at("base") == parent;
    }
  }

  std::vector<std::string> listed(const std::string& field) {
    const json::Document list(server.get("/-/api/repositories/" + kRepo + "/commits").body);
    std::vector<std::string> values;
    for (const json::View commit : list["items"].items()) {
      values.push_back(commit[field].stringOr());
    }
    return values;
  }
};

TEST_F(PastCommits, AMaintainerFillsTheEmptyChartsFromTheRepositorysPage) {
  const std::vector<std::string> commits = addCommits(5, false);
  awaitStatus("/" + kRepo, 200);
  github.edit([](fake::State& state) { state.browserUser = "maintainer"; });
  Browser browser;
  browser.open(server.url("/" + kRepo));
  EXPECT_THAT(browser.text("#backfill"), HasSubstr("can sign in"));
  browser.open(server.url("/-/login?next=/" + kRepo));
  browser.evaluate("document.querySelector('#backfill input').value = ''; return 0");
  browser.type("#backfill input", std::string("3") + kEnterKey);
  EXPECT_THAT(browser.text("#backfill [role=status]"), HasSubstr("3 commits, and 0 of them"));

  for (size_t i = 2; i < 5; ++i) {
    const fake::WorkflowRun job = github.awaitDispatch(commits[i]);
    EXPECT_EQ(job.inputs.at("base"), i == 2 ? "" : commits[i - 1]);
    EXPECT_THAT(github.state().runs, SizeIs(i - 1));
    if (i == 3) restart();
    finish(job);
  }
  EXPECT_THAT(listed("title"), ElementsAre("Step 5", "Step 4", "Step 3"));
  browser.open(server.url("/" + kRepo));
  EXPECT_EQ(browser.text(".chart strong"), "10,500");
  EXPECT_THAT(browser.text("tbody tr"), HasSubstr("maintainer"));
}

TEST_F(PastCommits, OnlySomeoneWhoMayWriteCanStartABackfillAndOnlyFromOurOwnPage) {
  addCommits(3, false);
  awaitStatus("/" + kRepo, 200);
  const Headers maintainer = signedIn("maintainer");
  const Headers reader = signedIn("reader");
  EXPECT_THAT(server.get("/" + kRepo, reader).body, Not(HasSubstr("/-/backfill/")));
  EXPECT_EQ(postBackfill({}, server.url()), 403);
  EXPECT_EQ(postBackfill(reader, server.url()), 403);
  for (const char* origin : {"", "null", "https://elsewhere.invalid"}) {
    EXPECT_EQ(postBackfill(maintainer, origin), 403) << origin;
  }
  for (const char* form : {"", "commits=0", "commits=101", "commits=many"}) {
    EXPECT_EQ(postBackfill(maintainer, server.url(), form), 400) << form;
  }
  settle();
  expectNothingWasStarted();

  EXPECT_EQ(postBackfill(maintainer, server.url()), 302);
  EXPECT_EQ(postBackfill(maintainer, server.url(), "commits=2"), 302);
  github.awaitDispatch();
  settle();
  EXPECT_THAT(github.state().runs, SizeIs(1));
}

TEST_F(PastCommits, APushThatMovesTheTotalIsSearchedUntilTheCommitIsNamed) {
  pushMeasured();
  const std::vector<std::string> commits = addCommits(15, true);
  std::map<std::string, double> costs;
  for (size_t i = 0; i < commits.size(); ++i) {
    costs[commits[i]] = i < 10 ? kUsualCost : 3 * kUsualCost;
  }
  costs[commits[7]] = 0;  // The first that the search tries does not build.
  measureUntilNamed(costs, commits[10], commits[9]);
  EXPECT_THAT(awaitCheck(commits[10]).title, HasSubstr(kSlower));
  settle();
  EXPECT_LE(github.state().runs.size(), 2 + 6);
}

TEST_F(PastCommits, APushWhoseJobGaveNoRunIsShownUntilALaterOneIsMeasured) {
  pushMeasured();
  const std::string lost = github.push(kRepo, {{"README", "lost"}});
  github.conclude(github.awaitDispatch(lost).id, "failure");
  awaitCheck(lost);
  Browser browser;
  browser.open(server.url("/" + kRepo));
  EXPECT_THAT(browser.text(".warning"), HasSubstr(lost.substr(0, 7) + ", could not be measured"));
  pushMeasured({{"README", "found"}});
  EXPECT_THAT(server.get("/" + kRepo).body,
              AllOf(HasSubstr("spans 2 commits"), Not(HasSubstr("could not be measured"))));
}

TEST_F(PastCommits, APushThatLeavesTheTotalAloneIsOnlySaidToSpanItsCommits) {
  pushMeasured();
  const std::string tip = addCommits(3, true).back();
  finishRunOf(tip, kUsualCost + 100);
  EXPECT_TRUE(eventually([&] { return listed("note").front() == "spans 4 commits"; }));
  settle();
  EXPECT_THAT(github.state().runs, SizeIs(2));
}

}  // namespace
}  // namespace benchwarmer::testing
