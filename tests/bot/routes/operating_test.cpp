#include <csignal>
#include <random>
#include <thread>

#include "analysis/support/text.hpp"
#include "storage/database/database.hpp"
#include "storage/runs/artifact_tree.hpp"
#include "storage/runs/data_directory.hpp"
#include "tests/bot/routes/served_fixture.hpp"
#include "tests/support/http_socket.hpp"

namespace benchwarmer::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

struct Operating : Served {
  bool logSays(std::string_view words) {
    return eventually([&] { return server.log().find(words) != std::string::npos; });
  }

  std::string download(int commit, int run = 1) {
    return server.get(at(commit, fmt::format("/artifact?run={}", run)), bearer(kUploadToken)).body;
  }
};

TEST_F(Operating, TheFirstStartMakesATokenAndSaysWhereItIs) {
  server.environment["BENCH_AUTH_TOKENS"] = " , ";
  server.start();
  const fs::path file = stateDirectory(server.dataDirectory()) / "upload-token";
  const std::string token(trim(readFile(file)));
  EXPECT_TRUE(logSays(file.native()));
  EXPECT_EQ(fs::status(file).permissions(), fs::perms::owner_read | fs::perms::owner_write);
  server.stop();
  server.start();
  store(at(1), native, bearer(token));
  EXPECT_THAT(server.log(), Not(HasSubstr(token)));
}

TEST_F(Operating, AClassicDataDirectoryIsServedAndLeftAsItWas) {
  const std::map<std::string, std::string> files = {
      {"benchwarmer.db", "classic's own"},
      {"logs/benchwarmer.log", "a line"},
      {"tmp/upload", "a leftover"},
      {"Org/Repo/" + shaOf(1) + "/9.tar.gz", archiveOf(classicFiles(9))},
      {"Org/Repo/" + shaOf(1) + "/10.tar.gz", archiveOf(classicFiles(10))},
      {"Org/Repo/" + shaOf(1) + "/10.trace_event", "[]"},
      {"Org/Repo/" + shaOf(1) + "/11.tar.gz", "a failed upload"},
      {"org/repo/" + shaOf(2) + "/1.tar.gz", classic}};
  for (const auto& [path, content] : files) writeFile(server.dataDirectory() / path, content);
  const auto before = tree();
  server.start();
  EXPECT_EQ(server.get(at(1, "/trace")).body, classicFiles(10)[1].content);
  EXPECT_THAT(markdown(at(1, "/report/pr?base=" + shaOf(2))), HasSubstr("Demo.Slow"));
  EXPECT_TRUE(logSays("11.tar.gz"));
  EXPECT_EQ(tree(), before);

  store(at(1), classic, isPrivate);
  EXPECT_EQ(server.get(at(1, "/trace"), bearer(kUploadToken)).body, classicFiles()[1].content);
  for (const auto& [path, content] : files) {
    EXPECT_EQ(readFile(server.dataDirectory() / path), content);
  }
}

TEST_F(Operating, ADataDirectoryHasOneServerAtATime) {
  server.start();
  store(at(1), native);
  server.environment["BENCHWARMER_ADDR"] = "127.0.0.1:0";
  for (const ProcessResult& refused : {server.runCommand({}), server.runCommand({"reindex"})}) {
    EXPECT_EQ(refused.exitCode, 1);
    EXPECT_THAT(refused.err, HasSubstr("another benchwarmer-server"));
  }
  server.kill();
  EXPECT_EQ(server.runCommand({"reindex"}).out, "Archives indexed: 1\n");
}

TEST_F(Operating, AnAddressThatCannotBeUsedIsNamed) {
  server.start();
  const TemporaryDirectory other;
  server.environment["BENCHWARMER_DATA_DIR"] = other.path();
  for (const std::string& address :
       {fmt::format("127.0.0.1:{}", server.port()), std::string("127.0.0.1:port")}) {
    server.environment["BENCHWARMER_ADDR"] = address;
    const ProcessResult refused = server.runCommand({});
    EXPECT_EQ(refused.exitCode, 1);
    EXPECT_THAT(refused.err, HasSubstr("cannot listen on " + address));
  }
}

TEST_F(Operating, SigtermLetsAnUploadFinish) {
  server.start();
  HttpSocket client(server.port());
  const std::string headers =
      fmt::format("Authorization: Bearer {}\r\nExpect: 100-continue\r\nContent-Length: {}\r\n",
                  kUploadToken, native.size());
  ASSERT_EQ(client.ask(requestHead("POST", at(1), headers)).status, 100);
  kill(server.pid(), SIGTERM);
  EXPECT_TRUE(eventually([&] { return server.get("/health").status == 503; }));
  EXPECT_EQ(client.ask(native).status, 200);
  EXPECT_EQ(server.stop(), 0);
  server.start();
  EXPECT_EQ(download(1), native);
}

TEST_F(Operating, RacingUploadsOfOneCommitAreAllKept) {
  server.start();
  std::vector<std::string> archives(8);
  std::vector<HttpReply> replies(archives.size());
  {
    std::vector<std::jthread> clients;
    clients.reserve(archives.size());
    for (unsigned i = 0; i < archives.size(); ++i) {
      archives[i] = archiveOf(sampleRun(3, 2, i + 1));
      clients.emplace_back([&, i] { replies[i] = server.upload(at(1), archives[i]); });
    }
  }
  for (size_t i = 0; i < archives.size(); ++i) {
    EXPECT_EQ(download(1, static_cast<int>(json::Document(replies[i].body)["run"].integer())),
              archives[i]);
  }
}

TEST_F(Operating, KillsAndLostIndexesLoseNoAcknowledgedUpload) {
  std::minstd_rand random(1);
  std::atomic<int> acknowledged = 0;
  for (int round = 0; round < 8; ++round) {
    server.start();
    const std::jthread client([&] {
      while (server.upload(at(acknowledged), native, isPrivate).status == 200) ++acknowledged;
    });
    const int target = acknowledged + 1;
    EXPECT_TRUE(eventually([&] { return acknowledged >= target; }));
    std::this_thread::sleep_for(std::chrono::microseconds(random() % 10'000));
    server.kill();
    if (round % 3 == 2) removeDatabase(indexFile(server.dataDirectory()));
  }
  server.start();
  for (int commit = 0; commit < acknowledged; ++commit) {
    EXPECT_EQ(download(commit), native) << commit;
    EXPECT_EQ(server.get(at(commit, "/trace")).status, 404);
  }
}

// The first limit stops the spool. The second lets the archive be stored, and stops the index,
// where SQLite takes it for an I/O error.
TEST_F(Operating, AFullDiskRefusesUploadsAndLosesNothing) {
  server.start();
  store(at(1), native);
  const auto before = tree();
  const std::string large = archiveOf(sampleRun(30, 100));
  for (const size_t bytes : {large.size() / 2, large.size() + 1}) {
    server.limitFiles(bytes);
    EXPECT_EQ(server.upload(at(2), large).status, bytes < large.size() ? 507 : 500);
    EXPECT_EQ(tree(), before);
    EXPECT_THAT(markdown(at(1, "/report/weekly")), HasSubstr("Sample.M00000"));
  }
  server.limitFiles(RLIM_INFINITY);
  store(at(2), large);
  EXPECT_EQ(download(2), large);
}

TEST_F(Operating, AnUploadThatSaysPrivateHidesTheRepositoryEvenOnAFullDisk) {
  server.start();
  store(at(1), native, isPublic);
  EXPECT_EQ(server.get(at(1, "/report/weekly")).status, 200);
  server.limitFiles(0);
  EXPECT_EQ(server.upload(at(2), native, isPrivate).status, 507);
  EXPECT_EQ(server.get(at(1, "/report/weekly")).status, 404);
  server.limitFiles(RLIM_INFINITY);
  const fs::path archive = server.dataDirectory() / "org/repo" / shaOf(1) / "1.tar.gz";
  EXPECT_TRUE(eventually(
      [&] { return readNote(archive).repository.visibility == Visibility::knownPrivate; }));
}

TEST_F(Operating, AZeroedIndexIsNamedByDoctorLeftOutOfBackupsAndHealed) {
  server.start();
  store(at(1), native, isPrivate);
  server.stop();
  zeroTable(indexFile(server.dataDirectory()), "runs");
  const TemporaryDirectory safe;
  EXPECT_THAT(server.runCommand({"doctor"}).out,
              AllOf(HasSubstr("FAIL  Data"), HasSubstr("index.db"), HasSubstr("reindex")));
  const ProcessResult backup = server.runCommand({"backup", safe.path() / "backup"});
  EXPECT_THAT(backup.err, HasSubstr("index.db is damaged, and was left out"));
  EXPECT_THAT(backup.out, HasSubstr("Archives copied: 1"));

  server.start();
  EXPECT_TRUE(eventually([&] { return download(1) == native; }));
  EXPECT_TRUE(logSays("is being rebuilt"));
  EXPECT_EQ(server.get("/health").body, "ok");
  EXPECT_EQ(server.get(at(1, "/trace")).status, 404);
  EXPECT_THAT(server.runCommand({"doctor"}).out, HasSubstr("ok    Data"));
}

TEST_F(Operating, ATruncatedArchiveIsNamedWithTheRemedy) {
  server.start();
  store(at(1), native);
  server.stop();
  const fs::path archive = server.dataDirectory() / "org/repo" / shaOf(1) / "1.tar.gz";
  fs::resize_file(archive, 100);
  server.start();
  EXPECT_THAT(download(1), HasSubstr("measure the commit again"));
  EXPECT_THAT(markdown(at(1, "/report/weekly")), HasSubstr("Sample.M00000"));
  EXPECT_THAT(server.runCommand({"doctor"}).out,
              AllOf(HasSubstr(archive.native()), HasSubstr("from a backup")));
  server.stop();
  const ProcessResult reindexed = server.runCommand({"reindex"});
  EXPECT_THAT(reindexed.out, HasSubstr("Archives skipped: 1. Restore"));
  EXPECT_THAT(reindexed.err, AllOf(HasSubstr(archive.native()), HasSubstr("truncated")));
}

TEST_F(Operating, NoCommandMakesAMistypedDataDirectory) {
  const TemporaryDirectory safe;
  for (const ProcessResult& refused :
       {server.runCommand({"reindex"}), server.runCommand({"backup", safe.path() / "backup"})}) {
    EXPECT_EQ(refused.exitCode, 1);
    EXPECT_THAT(refused.err, HasSubstr("check BENCHWARMER_DATA_DIR"));
  }
  server.runCommand({"doctor"});
  EXPECT_FALSE(fs::exists(server.dataDirectory()));
}

TEST_F(Operating, ABackupTakenDuringUploadsRestores) {
  server.start();
  const TemporaryDirectory safe;
  std::atomic<int> acknowledged = 0;
  std::jthread client([&](const std::stop_token& stop) {
    for (; !stop.stop_requested(); ++acknowledged) store(at(acknowledged), native, isPrivate);
  });
  ASSERT_TRUE(eventually([&] { return acknowledged >= 3; }));
  const int promised = acknowledged;
  const ProcessResult result = server.runCommand({"backup", safe.path() / "backup/"});
  client = {};
  ASSERT_EQ(result.exitCode, 0) << result.err;
  EXPECT_EQ(server.runCommand({"backup", safe.path() / "backup"}).exitCode, 1);
  const std::string link =
      server.get(at(0, "/perfetto"), bearer(kUploadToken)).headers.at("location");

  server.kill();
  fs::remove_all(server.dataDirectory());
  server.environment["BENCHWARMER_DATA_DIR"] = safe.path() / "backup";
  server.start();
  for (int commit = 0; commit < promised; ++commit) EXPECT_EQ(download(commit), native);
  EXPECT_EQ(server.get(at(0, "/trace")).status, 404);
  EXPECT_EQ(httpGet(link.substr(link.find("http://"))).status, 200);
}

TEST_F(Operating, PruningIsOptInAndSparesTrustedAndRecentRuns) {
  server.start();
  store(at(1), native);
  for (const int commit : {2, 3}) store(at(commit), native, {{"X-Benchwarmer-Trusted", "false"}});
  server.stop();
  for (const int commit : {1, 2}) {
    const fs::path archive = server.dataDirectory() / "org/repo" / shaOf(commit) / "1.tar.gz";
    RunNote note = readNote(archive);
    note.uploadedAt -= 31 * 86'400;
    writeNote(archive, note);
  }
  server.runCommand({"reindex"});
  server.start();
  EXPECT_EQ(download(2), native);
  server.stop();

  server.environment["BENCHWARMER_PRUNE_AFTER_DAYS"] = "30";
  server.start();
  EXPECT_TRUE(logSays("pruned"));
  EXPECT_EQ(download(1), native);
  EXPECT_THAT(download(2), HasSubstr("no run"));
  EXPECT_EQ(download(3), native);
}

TEST_F(Operating, ThinningIsOptInAndABackupCanBuildOnAnEarlierOne) {
  server.start();
  for (const int commit : {1, 2}) {
    store(at(commit), native, {{"X-Benchwarmer-Commit-Time", "2026-01-05T12:00:00.250Z"}});
    const fs::path archive = server.dataDirectory() / "org/repo" / shaOf(commit) / "1.tar.gz";
    RunNote note = readNote(archive);
    note.uploadedAt -= 31 * 86'400;
    writeNote(archive, note);
  }
  server.stop();
  server.runCommand({"reindex"});
  const TemporaryDirectory safe;
  EXPECT_THAT(server.runCommand({"backup", safe.path() / "one"}).out, HasSubstr("copied: 2."));

  server.environment["BENCHWARMER_THIN_AFTER_DAYS"] = "30";
  server.start();
  EXPECT_TRUE(logSays("thinned"));
  EXPECT_THAT(download(1), HasSubstr("no run"));
  EXPECT_EQ(download(2), native);
  EXPECT_THAT(
      server.runCommand({"backup", safe.path() / "two", "--since", safe.path() / "one"}).out,
      HasSubstr("copied: 0. Shared with the earlier backup: 1."));
}

TEST_F(Operating, RequestsAreLoggedAndCounted) {
  server.start();
  const HttpReply reply =
      server.upload(at(1) + "?hush", "not an archive", {{"X-GitHub-Delivery", "guid"}});
  const std::string log = server.log();
  const size_t start = log.rfind('\n', log.find(reply.headers.at("x-request-id") + '"')) + 1;
  const json::Document line(log.substr(start, log.find('\n', start) - start));
  EXPECT_EQ(line["status"].string(), "400");
  EXPECT_EQ(line["delivery"].string(), "guid");
  EXPECT_THAT(line["cause"].string(), HasSubstr("gzip"));
  EXPECT_THAT(log, Not(::testing::AnyOf(HasSubstr(kUploadToken), HasSubstr("hush"))));
  EXPECT_THAT(
      server.get("/-/metrics").body,
      HasSubstr(
          R"(benchwarmer_http_requests_total{method="POST",route="/:owner/:name/:commit",status="400"} 1)"));
}

}  // namespace
}  // namespace benchwarmer::testing
