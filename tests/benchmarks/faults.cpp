// bench-faults [KILLS [SEED]]: kills the real server again and again while people ask for
// benchmarks, jobs upload, the disk fills and GitHub misbehaves. Then it checks the promise: no
// acknowledged upload is lost, and each request has exactly one report or one explanation.
// The seed fixes every choice; where exactly a kill lands is up to the scheduler.
#include <fmt/format.h>
#include <sys/resource.h>

#include <atomic>
#include <mutex>
#include <random>
#include <thread>

#include "analysis/support/json.hpp"
#include "analysis/support/text.hpp"
#include "storage/archive/artifact.hpp"
#include "storage/database/database.hpp"
#include "storage/runs/data_directory.hpp"
#include "storage/system/digest.hpp"
#include "tests/fake_github/fake_github.hpp"
#include "tests/support/server_process.hpp"

namespace benchwarmer {
namespace {

using std::chrono::milliseconds;

struct Asked {
  std::string repository;
  int number = 0;
  bool doomed = false;  // Its workflow run fails, so it is owed an explanation and not a report.
};

struct Acknowledged {
  std::string path;  // owner/name/sha
  int64_t run = 0;
  std::string digest;
};

struct Tally {
  int lostUploads = 0;
  int unanswered = 0;
  int answeredTwice = 0;
  int wrongAnswers = 0;
};

bool contains(const std::string& text, std::string_view part) {
  return text.find(part) != std::string::npos;
}
bool isPending(const fake::Comment& comment) {
  return contains(comment.body, "⏳");
}

class Ordeal {
 public:
  explicit Ordeal(unsigned seed) : random_(seed) {
    for (const auto& [name, value] : github_.serverEnvironment()) server_.environment[name] = value;
    server_.environment["BENCHWARMER_RECONCILE_SECONDS"] = "0.5";
    server_.environment["BENCHWARMER_COMMANDS_PER_HOUR"] = "100000";
    server_.environment["BENCHWARMER_WRITES_PER_MINUTE"] = "100000";
    for (const std::string& repository : repositories_) github_.createRepository(repository);
    server_.start();
    github_.connect(server_.url());
    github_.install("acme");
  }

  void killOnce() {
    if (below(15) == 0) fillDisk();
    if (below(25) == 0) startSecondServer();
    std::atomic<bool> killed = false;
    const milliseconds life(below(250));
    const milliseconds beforeUploads = life - milliseconds(below(30));
    const std::string contested = fmt::format("acme/raced/{:040x}", ++rounds_);
    const auto race = [&, this](const std::string& bytes) {
      std::this_thread::sleep_for(beforeUploads);
      noteUpload(contested, bytes, server_.upload("/" + contested, bytes));
    };
    {
      const std::jthread one(race, newArtifact(""));
      const std::jthread other(race, newArtifact(""));
      const std::jthread killer([&, this] {
        std::this_thread::sleep_for(life);
        server_.kill();
        killed = true;
      });
      misbehave();
      ask();
      for (; !killed; std::this_thread::sleep_for(milliseconds(5))) advanceJobs();
    }
    if (below(5) == 0) ask();
    if (below(20) == 0) removeDatabase(indexFile(server_.dataDirectory()));
    server_.start();
  }

  Tally settle() {
    github_.clearFaults();
    // Short lives leave a long backlog, so only a minute without any progress counts as stuck.
    for (int left = countAnswers().unanswered; left > 0;) {
      const int before = left;
      const auto progressed = [&] {
        advanceJobs();
        std::this_thread::sleep_for(milliseconds(200));
        return (left = countAnswers().unanswered) < before;
      };
      if (!testing::eventually(progressed, std::chrono::seconds(60))) break;
    }
    const int lost = static_cast<int>(
        std::count_if(uploads_.begin(), uploads_.end(),
                      [&](const Acknowledged& upload) { return !isKept(upload); }));
    // One more start gives any work that is still queued the chance to post a second time.
    server_.stop();
    server_.start();
    server_.stop();
    Tally tally = countAnswers(true);
    tally.lostUploads = lost;
    return tally;
  }

  size_t requests() const { return asked_.size(); }
  size_t uploads() const { return uploads_.size(); }

 private:
  size_t below(size_t limit) { return random_() % limit; }

  std::string newArtifact(const std::string& commit) {
    Run run{.commit = commit, .startedAt = ++artifacts_};
    run.modules.push_back({{.heartbeats = 1000, .wallSeconds = 1, .cpuSeconds = 1}, "Example"});
    writeArtifact(scratch_.path() / "run.tar.gz", toArtifactFiles(run));
    return readFile(scratch_.path() / "run.tar.gz");
  }

  template <typename Reply>
  void noteUpload(const std::string& path, const std::string& bytes, const Reply& reply) {
    if (reply.status != 200) return;
    const std::lock_guard lock(uploadsMutex_);
    uploads_.push_back({path, json::Document(reply.body)["run"].integer(), sha256(bytes)});
  }

  // Until the next start, no file can grow past the limit.
  void fillDisk() {
    const rlimit limit{below(2) == 0 ? 100U : 50'000U, RLIM_INFINITY};
    prlimit(server_.pid(), RLIMIT_FSIZE, &limit, nullptr);
  }

  void startSecondServer() const {
    if (!contains(server_.runCommand({}).err, "another benchwarmer-server")) {
      throw std::runtime_error("a second server was not refused");
    }
  }

  void misbehave() {
    const std::vector<fake::Fault> faults{
        {.times = 4, .status = 0},
        {.times = 3, .status = 503},
        {.times = 5, .status = 200, .delay = milliseconds(80)},
        fake::secondaryRateLimit(1),
        {.method = "POST", .path = "/comments", .times = 2, .status = 502, .afterWrite = true},
        {.method = "POST", .path = "/dispatches", .status = 500, .afterWrite = true},
        {.method = "PATCH", .status = 0, .afterWrite = true}};
    if (const size_t choice = below(2 * faults.size()); choice < faults.size()) {
      github_.fail(faults[choice]);
    }
    int64_t repeated = 0;
    github_.edit([&](fake::State& state) {
      repeated = state.deliveries[below(state.deliveries.size())].id;
    });
    if (below(3) == 0) github_.redeliver(repeated);
  }

  void ask() {
    Asked asked{repositories_[below(repositories_.size())], 0, below(6) == 0};
    const size_t delivery = below(8);
    if (delivery < 3) {
      github_.setWebhooks(delivery == 0 ? fake::Webhooks::lose : fake::Webhooks::hold);
    }
    if (below(6) == 0) {
      github_.push(asked.repository, {{"Example.lean", fmt::format("-- {}\n", rounds_)}});
    }
    asked.number = github_.openPull(asked.repository, {.author = "stranger", .fromFork = true});
    if (asked.doomed) doomed_.insert(github_.head(asked.repository, asked.number));
    if (below(10) == 0) fillFirstPage(asked);
    github_.comment(asked.repository, asked.number, "maintainer", "!bench");
    if (asked.doomed && below(2) == 0) github_.closePull(asked.repository, asked.number);
    github_.releaseWebhooks(true);
    asked_.push_back(asked);
  }

  // So that the bot's comment is on the second page.
  void fillFirstPage(const Asked& asked) {
    github_.edit([&](fake::State& state) {
      for (size_t i = 0; i < state.maxPageSize; ++i) {
        state.comments.push_back({.id = std::ssize(state.comments) + 1,
                                  .repositoryId = state.repository(asked.repository).id,
                                  .number = asked.number,
                                  .author = "reader",
                                  .body = "A remark.",
                                  .createdAt = currentTime()});
      }
    });
  }

  // Like bench.sh, a job repeats an upload until the server either takes or refuses it.
  void advanceJobs() {
    std::vector<fake::WorkflowRun> open;
    github_.edit([&](fake::State& state) {
      for (const auto& [id, run] : state.runs) {
        if (run.status != "completed") open.push_back(run);
      }
    });
    for (const fake::WorkflowRun& run : open) {
      const std::string& sha = run.inputs.at("sha");
      if (doomed_.contains(sha)) {
        github_.conclude(run.id, run.id % 2 == 0 ? "failure" : "cancelled");
        continue;
      }
      const std::string bytes = newArtifact(sha);
      const fake::Reply reply = github_.upload(run, bytes);
      noteUpload(run.inputs.at("repository") + "/" + sha, bytes, reply);
      if (reply.status == 0 || reply.status >= 500) return;
      if (reply.status != 200) {
        fmt::print(stderr, "refused the upload of {}: {}\n", sha, reply.body);
      }
      github_.conclude(run.id, reply.status == 200 ? "success" : "failure");
    }
  }

  bool isKept(const Acknowledged& upload) const {
    const fs::path file =
        server_.dataDirectory() / upload.path / fmt::format("{}.tar.gz", upload.run);
    return fs::exists(file) && sha256OfFile(file) == upload.digest &&
           server_.get("/" + upload.path + "/report/weekly", testing::bearer(testing::kUploadToken))
                   .status == 200;
  }

  Tally countAnswers(bool explain = false) const {
    Tally tally;
    for (const Asked& asked : asked_) {
      const auto answers = github_.botComments(asked.repository, asked.number);
      int* count = answers.empty() || isPending(answers[0])                  ? &tally.unanswered
                   : answers.size() > 1                                      ? &tally.answeredTwice
                   : contains(answers[0].body, "Heartbeats") == asked.doomed ? &tally.wrongAnswers
                                                                             : nullptr;
      if (!count) continue;
      ++*count;
      if (!explain) continue;
      fmt::print(stderr, "{}#{} has {} answers\n", asked.repository, asked.number, answers.size());
      for (const fake::Comment& answer : answers) {
        fmt::print(stderr, "  {}\n", shorten(answer.body, 300));
      }
    }
    return tally;
  }

  const std::vector<std::string> repositories_{"acme/first", "acme/second", "acme/third"};
  std::mt19937 random_;
  fake::FakeGitHub github_;
  testing::ServerProcess server_;
  TemporaryDirectory scratch_;
  int rounds_ = 0;
  int artifacts_ = 0;
  std::vector<Asked> asked_;
  std::set<std::string> doomed_;
  std::mutex uploadsMutex_;
  std::vector<Acknowledged> uploads_;
};

bool holdsPromise(int kills, unsigned seed) {
  Ordeal ordeal(seed);
  for (int i = 0; i < kills; ++i) ordeal.killOnce();
  const Tally tally = ordeal.settle();
  fmt::print("| After {} kills (seed {}) | Figure | Goal |\n|---|--:|--:|\n", kills, seed);
  fmt::print("| Acknowledged uploads lost | {} of {} | 0 |\n", tally.lostUploads, ordeal.uploads());
  const auto row = [&](const char* what, int count) {
    fmt::print("| Requests {} | {} of {} | 0 |\n", what, count, ordeal.requests());
  };
  row("left unanswered", tally.unanswered);
  row("answered twice", tally.answeredTwice);
  row("with the wrong kind of answer", tally.wrongAnswers);
  return ordeal.uploads() > 0 &&
         tally.lostUploads + tally.unanswered + tally.answeredTwice + tally.wrongAnswers == 0;
}

}  // namespace
}  // namespace benchwarmer

int main(int argc, char** argv) try {
  return benchwarmer::holdsPromise(argc > 1 ? std::stoi(argv[1]) : 500,
                                   argc > 2 ? std::stoi(argv[2]) : 1)
             ? 0
             : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "bench-faults: %s\n", error.what());
  return 1;
}
