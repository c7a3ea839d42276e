#include "tests/bot/conversations/conversation.hpp"

#include <sqlite3.h>

#include "bot/state/ledger.hpp"
#include "storage/queue/job_log.hpp"
#include "tests/support/server_samples.hpp"

namespace benchwarmer::testing {

Run runCosting(double heartbeats) {
  Module module{.name = "Example",
                .path = "Example.lean",
                .sourceHash = std::to_string(heartbeats),
                .declarations = {{.name = "Example.quick", .line = 3, .heartbeats = 500},
                                 {.name = "Example.slow",
                                  .line = 7,
                                  .heartbeats = heartbeats,
                                  .largestTaskHeartbeats = heartbeats,
                                  .kind = DeclarationKind::proof}}};
  module.wallSeconds = module.cpuSeconds = 2;
  module.heartbeats = heartbeats + 500;
  module.peakMemoryBytes = 4e8;
  return {.toolchain = "leanprover/lean4:v4.33.0", .modules = {module}};
}

std::string artifactCosting(double heartbeats) {
  return archiveOf(runCosting(heartbeats));
}

std::string artifactFrom(const fake::WorkflowRun& job, const Run& run, Evidence evidence) {
  evidence.base = job.inputs.at("base");
  return archiveOf(run, evidence);
}

fake::Files projectWith(const std::string& config) {
  fake::Files files = fake::leanProjectFiles();
  files["benchwarmer.toml"] = config;
  return files;
}

void Conversation::SetUp() {
  for (const auto& [name, value] : github.serverEnvironment()) server.environment[name] = value;
  server.environment["BENCHWARMER_RECONCILE_SECONDS"] = "0.1";
  server.environment["BENCHWARMER_WRITES_PER_MINUTE"] = "100000";
  server.environment["BENCHWARMER_ALLOWED_OWNERS"] = std::nullopt;
  github.createRepository(kRepo);
  server.start();
  github.connect(server.url());
  github.install("acme");
}

void Conversation::restart() {
  server.kill();
  server.start();
}

void Conversation::settle() {
  JobLog deliveries(stateDirectory(server.dataDirectory()) / "queue.db");
  ASSERT_TRUE(eventually([&] { return deliveries.unfinished().empty(); })) << server.log();
  const size_t passes = countCalls("GET", "/app/hook/deliveries?");
  ASSERT_TRUE(eventually([&] { return countCalls("GET", "/app/hook/deliveries?") > passes + 2; }));
}

void Conversation::expectNothingWasStarted() {
  const fake::State state = github.state();
  EXPECT_THAT(state.runs, IsEmpty());
  EXPECT_THAT(state.checks, IsEmpty());
  for (const fake::Comment& comment : state.comments) {
    EXPECT_NE(comment.author, state.app.slug + "[bot]") << comment.body;
    EXPECT_THAT(comment.reactions, IsEmpty());
  }
}

void Conversation::awaitLog(const std::string& text) {
  ASSERT_TRUE(eventually([&] { return server.log().find(text) != std::string::npos; }))
      << server.log();
}

std::string Conversation::pushMeasured(const fake::Files& changes, double cost,
                                       const std::string& message) {
  std::string sha = github.push(kRepo, changes, "main", message);
  finishRunOf(sha, cost);
  awaitCheck(sha);
  return sha;
}

void Conversation::finish(const fake::WorkflowRun& job, double cost) {
  const fake::Reply reply = github.finish(job, artifactFrom(job, runCosting(cost)));
  ASSERT_EQ(reply.status, 200) << reply.body;
}

void Conversation::finishRunOf(const std::string& sha, double cost) {
  finish(github.awaitDispatch(sha), cost);
}

int64_t Conversation::say(int pull, const std::string& text, const std::string& author) {
  return github.comment(kRepo, pull, author, text);
}

fake::WorkflowRun Conversation::bench(int pull, const std::string& repository) {
  github.comment(repository, pull, "maintainer", "!bench");
  return github.awaitDispatch(github.head(repository, pull));
}

std::string Conversation::awaitReply(int pull, const std::string& text) {
  return github.awaitComment(kRepo, pull, text).body;
}

std::vector<std::string> Conversation::replies(int pull) {
  std::vector<std::string> bodies;
  for (const fake::Comment& reply : github.botComments(kRepo, pull)) bodies.push_back(reply.body);
  return bodies;
}

fake::CheckRun Conversation::awaitCheck(const std::string& sha, size_t count) {
  fake::CheckRun found;
  github.waitUntil("a completed check", [&](const fake::State& state) {
    size_t seen = 0;
    for (const fake::CheckRun& check : state.checks) {
      if (check.sha == sha && ++seen == count) found = check;
    }
    return found.status == "completed";
  });
  return found;
}

size_t Conversation::countCalls(const std::string& method, const std::string& partOfTarget) {
  size_t count = 0;
  github.edit([&](const fake::State& state) {
    count = std::ranges::count_if(state.calls, [&](const fake::Call& call) {
      return call.method == method && call.target.find(partOfTarget) != std::string::npos;
    });
  });
  return count;
}

void Conversation::awaitStatus(const std::string& path, int status) {
  ASSERT_TRUE(eventually([&] { return server.get(path).status == status; })) << path;
}

void Conversation::rewindLedger(const std::string& sql) {
  ASSERT_EQ(server.stop(), 0);
  const fs::path file = bot::ledgerFile(server.dataDirectory());
  sqlite3* ledger = nullptr;
  sqlite3_open(file.c_str(), &ledger);
  EXPECT_EQ(sqlite3_exec(ledger, sql.c_str(), nullptr, nullptr, nullptr), SQLITE_OK);
  sqlite3_close(ledger);
  server.start();
}

}  // namespace benchwarmer::testing
