// fixtures/data-0.1.0.tar.gz is a data directory as release 0.1.0 left it, with the artifacts that
// its command made of a tiny project. Only its secrets were replaced, by the word "placeholder".
//
//   acme/proofs   The App's. It was acme/lemmas at first. It has two pushes, a pull request that
//                 was answered, one that is being measured, and a comment that is still queued.
//   solo/secret   Private, with three commits that a token uploaded within a second.
//   solo/classic  One classic archive.
#include "analysis/support/text.hpp"
#include "bot/operations/app_slot.hpp"
#include "bot/state/ledger.hpp"
#include "storage/archive/artifact.hpp"
#include "storage/database/database.hpp"
#include "storage/queue/job_log.hpp"
#include "storage/runs/run_store.hpp"
#include "tests/bot/conversations/conversation.hpp"
#include "tests/support/server_samples.hpp"

namespace benchwarmer::testing {
namespace {

constexpr int64_t kProofsId = 5'000'000'001;

struct ReleasedData : ::testing::Test {
  ReleasedData() {
    fs::create_directories(data);
    runProcess({.arguments = {"tar", "-xzf",
                              SOURCE_DIR "/tests/bot/conversations/fixtures/data-0.1.0.tar.gz",
                              "--no-same-owner"},
                .directory = data});
    runsAsReleased =
        Database(indexFile(data))
            .query(
                "SELECT owner, name, github_id, visibility, sha, number, trusted, heartbeats, "
                "build_seconds,"
                " declarations, archive FROM runs JOIN repositories ON key = repository");
  }

  void expectEveryRun() {
    RunStore store(data,
                   [](const fs::path& file, std::string_view cause) { FAIL() << file << cause; });
    store.catchUp();
    ASSERT_EQ(runsAsReleased.size(), 7);
    for (const SqlRow& row : runsAsReleased) {
      const Repository repository = store.findRepository(row.text(0), row.text(1)).value();
      EXPECT_EQ(repository.githubId, row.integer(2));
      EXPECT_EQ(repository.visibility, static_cast<Visibility>(row.integer(3)));
      const StoredRun run =
          store.findRun(repository, row.text(4), static_cast<int>(row.integer(5))).value();
      EXPECT_EQ(run.trusted, row.integer(6) != 0);
      EXPECT_EQ(run.totals.heartbeats, row.optionalNumber(7));
      EXPECT_EQ(run.totals.wallSeconds, row.optionalNumber(8));
      EXPECT_EQ(run.totals.declarations, row.integer(9));
      EXPECT_EQ(run.method, 1);
      Artifact uploaded = readArtifact(data / row.text(10));
      uploaded.run.commit = run.commit;
      EXPECT_EQ(*store.load(run), uploaded);
    }
    const auto inHistory = [&](const char* owner, const char* name,
                               std::string CommitFacts::*fact) {
      std::vector<std::string> facts;
      for (const auto& point : store.history(store.followName(owner, name).value())) {
        facts.push_back(point.commit.*fact);
      }
      return facts;
    };
    EXPECT_THAT(inHistory("acme", "lemmas", &CommitFacts::title),
                ElementsAre("First change", "Second change"));
    EXPECT_THAT(inHistory("solo", "secret", &CommitFacts::sha),
                ElementsAre(shaOf(3), shaOf(1), shaOf(2)));
    EXPECT_THAT(
        store.costHistory(store.findRepository("acme", "proofs").value(), "Tiny.Sums", "small"),
        SizeIs(2));
    EXPECT_EQ(store.updateRepository({"solo", "renamed", 5}).key,
              store.followName("solo", "secret").value().key);
  }

  ServerProcess server;
  const fs::path data = server.dataDirectory();
  std::vector<SqlRow> runsAsReleased;
};

TEST_F(ReleasedData, ItsIndexMigratesWithEveryRun) {
  expectEveryRun();
}

TEST_F(ReleasedData, ItsNotesAloneGiveEveryRun) {
  removeDatabase(indexFile(data));
  expectEveryRun();
}

TEST_F(ReleasedData, TheServerTakesUpItsAppItsRequestAndItsQueue) {
  fake::FakeGitHub github;
  github.fail({.times = -1});  // It knows none of this, and would say that the App is gone.
  const fs::path app = stateDirectory(data) / "app.json";
  const std::string key = replaceAll(readFile(github.privateKeyFile()), "\n", "\\n");
  writeFile(app, replaceAll(readFile(app), "placeholder key", key));
  server.environment["BENCHWARMER_GITHUB_API_URL"] = github.apiUrl();
  server.start();

  const auto read = [&](const std::string& path) {
    return server.get(path, bearer(kUploadToken)).body;
  };
  EXPECT_THAT(read("/solo/secret/" + shaOf(1) + "/report/weekly"), HasSubstr("Tiny.Sums"));
  EXPECT_EQ(server.get("/solo/secret/" + shaOf(1) + "/report/weekly").status, 404);
  EXPECT_THAT(read("/acme/proofs"), AllOf(HasSubstr("First change"), HasSubstr("Second change")));
  EXPECT_THAT(read("/"), HasSubstr("Being measured"));
  EXPECT_TRUE(eventually(
      [&] { return read("/-/metrics").find("bot_open_requests 1\n") != std::string::npos; }));
  EXPECT_THAT(filesBelow(stateDirectory(data), ".damaged"), IsEmpty());
  server.stop();

  EXPECT_EQ(AppSlot({.dataDirectory = data}).get()->clientSecret, "placeholder");
  JobLog queue(stateDirectory(data) / "queue.db");
  const QueuedJob job = queue.unfinished().at(0);
  EXPECT_EQ(job.lane.number, kProofsId);
  EXPECT_EQ(std::get<QueuedDelivery>(job.work).event, "issue_comment");
  EXPECT_THAT(queue.payloadOf(std::get<QueuedDelivery>(job.work).id), HasSubstr("!bench cancel"));
}

TEST_F(ReleasedData, ItsLedgerKeepsEveryRequestWithItsMeasurements) {
  using bot::Measurement, bot::Need, bot::Request;
  const fs::path file = bot::ledgerFile(data);
  // The release also left measurements that failed or were not yet sent, and unposted outcomes.
  Database(file).execute("UPDATE measurements SET run = 0, failure = 'It failed.' WHERE id = 1");
  Database(file).execute(
      "UPDATE measurements SET ended = 0, run = 0, workflow_run = 0 WHERE id = 2");
  Database(file).execute("UPDATE requests SET posted = 0, base_measurement = 2 WHERE id = 3");
  bot::Ledger ledger(file);
  const auto statesOf = [&](int64_t request) {
    std::vector<std::pair<Need::Role, Measurement::State>> states;
    for (const Need& need : ledger.needsOf(request)) {
      states.emplace_back(need.role, need.measurement.state);
    }
    return states;
  };
  using ::testing::Pair;
  EXPECT_THAT(statesOf(1), ElementsAre(Pair(Need::Role::head, Measurement::State::failed)));
  EXPECT_THAT(statesOf(3), ElementsAre(Pair(Need::Role::head, Measurement::State::uploaded),
                                       Pair(Need::Role::base, Measurement::State::unsent)));
  EXPECT_THAT(statesOf(4), ElementsAre(Pair(Need::Role::head, Measurement::State::queued)));
  EXPECT_THAT(ledger.measurementsUnderWay(), SizeIs(2));

  const std::vector<Request> requests = ledger.latestRequestsToMeasure(kProofsId, 10);
  ASSERT_THAT(requests, SizeIs(4));
  EXPECT_EQ(requests[0].state, Request::State::waiting);
  EXPECT_EQ(requests[0].asked.pullRequest, 2);
  EXPECT_EQ(requests[0].asked.requester, "maintainer");
  EXPECT_EQ(requests[0].base.run, 1);
  EXPECT_EQ(requests[1].state, Request::State::decided);
  EXPECT_EQ(requests[2].state, Request::State::posted);
  EXPECT_TRUE(requests[2].hasReport());
}

}  // namespace
}  // namespace benchwarmer::testing
