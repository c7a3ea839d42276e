#include "storage/database/database.hpp"
#include "storage/runs/data_directory.hpp"
#include "tests/bot/conversations/conversation.hpp"

namespace benchwarmer::testing {
namespace {

struct BadDisk : Conversation {
  static std::string reportOn(const std::string& sha) {
    return "/" + kRepo + "/" + sha + "/report/weekly";
  }

  fs::path stateFile(std::string_view name) const {
    return stateDirectory(server.dataDirectory()) / name;
  }
};

TEST_F(BadDisk, ARepositoryThatTurnsPrivateIsHiddenAtOnceThoughTheDiskIsFull) {
  const std::string report = reportOn(pushMeasured());
  awaitStatus(report, 200);
  server.limitFiles(0);
  github.setPrivate(kRepo, true);
  EXPECT_EQ(server.get(report).status, 404);
  server.limitFiles(RLIM_INFINITY);
  github.setPrivate(kRepo, false);
  awaitStatus(report, 200);
}

TEST_F(BadDisk, TheServerStartsOnAFullDiskAndGoesOnOnceThereIsRoom) {
  const std::string report = reportOn(pushMeasured());
  settle();
  server.stop();
  server.limitFiles(0);
  server.start();
  awaitStatus(report, 200);
  server.limitFiles(RLIM_INFINITY);
  awaitStatus(reportOn(pushMeasured({{"README", "with room again"}})), 200);
  const TemporaryDirectory safe;
  const ProcessResult backup = server.runCommand({"backup", safe.path() / "backup"});
  EXPECT_EQ(backup.exitCode, 0) << backup.err;
}

TEST_F(BadDisk, DamagedStateIsNamedAndSetAsideAndNoRunIsLost) {
  const std::string report = reportOn(pushMeasured());
  settle();
  server.stop();
  zeroTable(stateFile("queue.db"), "jobs");
  writeFile(stateFile("bot.db"), std::string(5000, 'x'));
  EXPECT_THAT(server.runCommand({"doctor"}).out,
              AllOf(HasSubstr("queue.db"), HasSubstr("bot.db"), HasSubstr("Restart the server")));
  server.start();
  EXPECT_THAT(server.log(), AllOf(HasSubstr("queue.db.damaged"), HasSubstr("Ask again")));
  EXPECT_EQ(readFile(stateFile("bot.db.damaged")), std::string(5000, 'x'));
  awaitStatus(report, 200);
  const int pull = github.openPull(kRepo);
  github.finish(bench(pull), artifactCosting());
  awaitReply(pull, kUnchanged);
}

TEST_F(BadDisk, HealthNamesDamageThatComesWhileServing) {
  settle();
  {
    Database queue(stateFile("queue.db"));
    queue.transaction([&] {
      queue.query("PRAGMA writable_schema = ON");
      queue.execute("UPDATE sqlite_schema SET rootpage = 9999");
      queue.query("PRAGMA schema_version = 9999");
    });
  }
  github.push(kRepo, {{"README", "more"}});
  awaitStatus("/health", 503);
  EXPECT_THAT(server.get("/health").body, HasSubstr("queue.db is damaged. Restart the server"));
  restart();
  EXPECT_TRUE(fs::exists(stateFile("queue.db.damaged")));
}

}  // namespace
}  // namespace benchwarmer::testing
