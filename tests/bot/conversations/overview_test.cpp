#include "bot/requests/overview.hpp"

#include "tests/bot/conversations/conversation.hpp"

// What the pages are told of requests.
namespace benchwarmer::testing {
namespace {

class Overview : public Conversation {
 protected:
  using State = RequestSummary::State;

  RequestSummary awaitNewest(State state) {
    bot::Ledger ledger(bot::ledgerFile(server.dataDirectory()));
    const int64_t id = github.state().repository(kRepo).id;
    RequestSummary newest;
    EXPECT_TRUE(eventually([&] {
      newest = bot::summariseRequests(ledger, id, 1).at(0);
      return newest.state == state && !newest.logUrl.empty();
    }));
    return newest;
  }
};

TEST_F(Overview, ARequestIsQueuedUntilARunnerTakesItAndThenKeepsItsVerdictOrReason) {
  pushMeasured();
  const int pull = github.openPull(kRepo);
  const fake::WorkflowRun failing = bench(pull);
  settle();
  awaitNewest(State::queued);
  github.startRun(failing.id);
  awaitNewest(State::running);
  github.conclude(failing.id, "failure");
  const RequestSummary failed = awaitNewest(State::failed);
  EXPECT_EQ(failed.pullRequest, pull);
  EXPECT_EQ(failed.cause, "!bench");
  EXPECT_THAT(failed.result, HasSubstr(failed.head.substr(0, 7) + " failed."));
  EXPECT_THAT(failed.logUrl, HasSubstr(std::to_string(failing.id)));

  bench(pull);
  say(pull, "!bench cancel");
  EXPECT_THAT(awaitNewest(State::cancelled).result, HasSubstr("was cancelled"));

  finish(bench(pull), 2 * kUsualCost);
  awaitCheck(github.head(kRepo, pull), 3);
  settle();
  EXPECT_THAT(awaitNewest(State::reported).result, HasSubstr(kSlower));
}

TEST_F(Overview, ArchivingEndsARequestWhoseCommentSaysSoIfTheRepositoryReturns) {
  pushMeasured();
  const int pull = github.openPull(kRepo);
  bench(pull);
  awaitReply(pull, "/actions/runs/");
  github.setArchived(kRepo, true);
  EXPECT_THAT(awaitNewest(State::cancelled).result, HasSubstr("was archived"));
  github.setArchived(kRepo, false);
  awaitReply(pull, "was archived");
  awaitCheck(github.head(kRepo, pull));
}

}  // namespace
}  // namespace benchwarmer::testing
