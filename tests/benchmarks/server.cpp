// The server's speed, on invented runs, over loopback.
// Usage: bench-server [PERCENT [CLASSIC.tar.gz]]
// PERCENT scales every size. The profiles of a real classic artifact, if given, replace invented
// ones.
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <thread>

#include "analysis/statistics/summary.hpp"
#include "storage/runs/data_directory.hpp"
#include "storage/runs/index_schema.hpp"
#include "storage/runs/repository_table.hpp"
#include "storage/runs/run_table.hpp"
#include "storage/system/digest.hpp"
#include "tests/fake_github/fake_github.hpp"
#include "tests/support/http_socket.hpp"
#include "tests/support/large_classic.hpp"
#include "tests/support/server_process.hpp"
#include "tests/support/server_samples.hpp"
#include "tests/support/stopwatch.hpp"

namespace benchwarmer::testing {
namespace {

using namespace std::chrono_literals;

constexpr int kRounds = 5;

int percent = 100;

int scaled(int size) {
  return std::max(1, size * percent / 100);
}

void row(std::string_view work, std::string_view figure, std::string_view goal = "") {
  fmt::print("| {} | {} | {} |\n", work, figure, goal);
  std::fflush(stdout);
}

double quantile(std::vector<double> samples, double fraction) {
  std::sort(samples.begin(), samples.end());
  return samples.at(static_cast<size_t>(fraction * static_cast<double>(samples.size())));
}

void require(const HttpReply& reply) {
  if (reply.status / 100 != 2) {
    throw std::runtime_error(fmt::format("{}: {}", reply.status, reply.body));
  }
}

std::string at(int commit, std::string_view rest = "", int repository = 0) {
  return fmt::format("/org/repo{}/{}{}", repository, shaOf(commit), rest);
}

double secondsToGet(const ServerProcess& server, const std::string& path) {
  HttpSocket client(server.port());
  const std::string request =
      requestHead("GET", path, fmt::format("Authorization: Bearer {}\r\n", kUploadToken));
  return secondsOf([&] { require(client.ask(request)); });
}

double secondsToUpload(const ServerProcess& server, const std::string& path,
                       const std::string& archive) {
  return secondsOf([&] { require(server.upload(path, archive)); });
}

void measureClassicUpload(const std::vector<std::string>& profiles, int megabytes) {
  const std::string archive = classicArchive(profiles, size_t{1'000'000} * scaled(megabytes));
  const TemporaryDirectory folder;
  writeFileDurably(folder.path() / "archive.gz", archive);
  std::vector<double> seconds;
  std::vector<double> ratios;
  int megabytesUsed = 0;
  for (int round = 0; round < (megabytes <= 400 ? kRounds : 1); ++round) {
    const double gzip = runProcess({.arguments = {"gzip", "-dc", folder.path() / "archive.gz"},
                                    .out = Output::discard})
                            .usage.wallSeconds;
    ServerProcess server;
    server.start();
    const double upload = secondsToUpload(server, at(1), archive);
    seconds.push_back(upload + secondsToGet(server, at(1, "/report/weekly")));
    ratios.push_back(seconds.back() / gzip);
    megabytesUsed = std::max(megabytesUsed, server.peakMegabytes());
  }
  row(fmt::format("Classic archive of {} MB expanded, upload to first report", scaled(megabytes)),
      fmt::format("{:.2f} s, {:.2f} times `gzip -dc`; {} MB of memory", median(seconds),
                  median(ratios), megabytesUsed),
      megabytes <= 400 ? "0.5 times; 64 MB" : "0.5 times");
}

void measureLargeRun(const Run& run, const std::string& archive) {
  ServerProcess server;
  const auto restartAndWeighIndex = [&] {
    server.stop();
    const auto bytes = static_cast<double>(fs::file_size(indexFile(server.dataDirectory())));
    server.start();
    return bytes;
  };
  const auto seconds = [](double value) { return fmt::format("{:.3f} s", value); };
  const std::string changed = archiveOf(withOnePercentChanged(run));
  const std::string report = at(2, "/report/pr?base=" + shaOf(1));
  server.start();
  const double empty = restartAndWeighIndex();
  row(fmt::format("Our artifact of {} modules and {} declarations, taken in", run.modules.size(),
                  totalsOf(run).declarations),
      seconds(secondsToUpload(server, at(1), archive)), "2 s");
  const double full = restartAndWeighIndex();
  secondsToUpload(server, at(2), changed);
  row("Its first PR report, with the base read from the index",
      seconds(secondsToGet(server, report)), "0.3 s");
  const double both = restartAndWeighIndex();
  row("The same after a restart, with both runs read from the index",
      seconds(secondsToGet(server, report)));
  secondsToUpload(server, at(3), archiveOf(sampleRun(static_cast<int>(run.modules.size()), 56, 2)));
  restartAndWeighIndex();
  row("The same where every declaration changed",
      seconds(secondsToGet(server, at(3, "/report/pr?base=" + shaOf(1)))));
  row("Growth of the index by a run in which 1% of modules changed",
      fmt::format("{:.1f}% of a full run's {:.1f} MB", 100 * (both - full) / (full - empty),
                  (full - empty) / 1e6),
      "5%");
}

double requestsASecond(const ServerProcess& server, const std::string& path) {
  constexpr int kSeconds = 2;
  const std::string request = requestHead("GET", path);
  const auto end = Stopwatch::now() + std::chrono::seconds(kSeconds);
  std::atomic<int> answered = 0;
  std::vector<std::jthread> clients(8);
  for (auto& thread : clients) {
    thread = std::jthread([&] {
      for (HttpSocket client(server.port()); Stopwatch::now() < end; ++answered) {
        require(client.ask(request));
      }
    });
  }
  clients.clear();
  return static_cast<double>(answered) / kSeconds;
}

void measureRepeatedReports() {
  ServerProcess server;
  server.start();
  secondsToUpload(server, at(1), archiveOf(sampleRun(192, 20)));
  secondsToUpload(server, at(2), archiveOf(withOnePercentChanged(sampleRun(192, 20))));
  const double health = requestsASecond(server, "/health");
  for (const std::string& route : {std::string("weekly"), "pr?base=" + shaOf(1)}) {
    const double rate = requestsASecond(server, at(2, "/report/" + route));
    row(fmt::format("`report/{}` asked for again, by 8 clients", route.substr(0, route.find('?'))),
        fmt::format("{:.0f} a second, {:.2f} of `/health`'s {:.0f}", rate, rate / health, health),
        "5,000; 0.25");
  }
}

// Each delivery has a connection of its own, as from GitHub, and is timed from when it was due.
void measureWebhooks(const std::string& nativeArchive, const std::string& classic) {
  const fake::FakeGitHub github;
  ServerProcess server;
  for (const auto& [name, value] : github.serverEnvironment()) server.environment[name] = value;
  server.start();
  const std::string body = fmt::format(
      R"({{"action": "created", "installation": {{"id": 1}}, "repository": {{"id": 1, "name": "repo",)"
      R"( "full_name": "stranger/repo", "private": false, "default_branch": "main", "owner": {{"login": "stranger"}}}},)"
      R"( "issue": {{"number": 1, "pull_request": {{}}}}, "comment": {{"id": 1, "body": "!bench", "user": {{"login": "stranger", "type": "User"}}}}, "padding": "{}"}})",
      std::string(10'000, 'x'));
  const std::string signature =
      hmacSha256(server.environment["BENCHWARMER_WEBHOOK_SECRET"].value_or(""), body);
  sync();  // What earlier work left unwritten is not part of this load.
  const auto keepUploading = [&](const std::stop_token& stop, const std::string& archive) {
    for (int i = 1; !stop.stop_requested(); ++i) require(server.upload(at(1, "", i), archive));
  };
  const std::jthread first(keepUploading, std::cref(nativeArchive));
  const std::jthread second(keepUploading, std::cref(classic));

  std::vector<double> delays(scaled(2000));
  std::atomic<size_t> next = 0;
  const auto began = Stopwatch::now();
  const auto deliver = [&] {
    for (size_t i = next++; i < delays.size(); i = next++) {
      const auto due = began + static_cast<int>(i) * 5ms;
      std::this_thread::sleep_until(due);
      const std::string headers = fmt::format(
          "X-GitHub-Event: issue_comment\r\nX-GitHub-Delivery: {}\r\nX-Hub-Signature-256: "
          "sha256={}\r\n"
          "Content-Type: application/json\r\nContent-Length: {}\r\n",
          i, signature, body.size());
      const HttpReply reply =
          HttpSocket(server.port()).ask(requestHead("POST", "/webhook", headers) + body);
      if (reply.body != "queued") {
        throw std::runtime_error("a delivery was not queued: " + reply.body);
      }
      delays[i] = std::chrono::duration<double, std::milli>(Stopwatch::now() - due).count();
    }
  };
  std::vector<std::jthread> senders(16);
  for (auto& sender : senders) sender = std::jthread(deliver);
  senders.clear();
  row("Webhook acknowledgement at 200 a second, beside two large uploads",
      fmt::format("median {:.1f} ms, p99 {:.1f} ms", quantile(delays, 0.5), quantile(delays, 0.99)),
      "p99 50 ms");
}

// Writes the tree and the index directly: uploads would wait for the disk several times each.
void populate(const fs::path& data, int repositories, int runsEach) {
  Database index(indexFile(data), kIndexMigrations);
  RunTable runs(index, data);
  Run run = sampleRun(20, 20);
  const std::string bytes = archiveOf(run);
  index.execute("INSERT INTO caught_up VALUES (1)");
  for (int number = 0; number < repositories; ++number) {
    RunNote note{RepositoryTable(index).ensure("org", fmt::format("repo{}", number))};
    const auto archive = [&](int commit) {
      return data / at(commit, "/1.tar.gz", number).substr(1);
    };
    writeFile(archive(0), bytes);
    index.transaction([&] {
      for (int commit = 0; commit < runsEach; ++commit) {
        if (fs::create_directory(archive(commit).parent_path())) {
          fs::create_hard_link(archive(0), archive(commit));
        }
        note.commit.sha = shaOf(commit);
        run.modules[commit % run.modules.size()].wallSeconds = commit;
        runs.insert(archive(commit), note, {run},
                    runs.modules.store(note.repository.key, run.modules));
      }
    });
  }
}

void measureManyRuns() {
  const int repositories = scaled(1000);
  ServerProcess small;
  ServerProcess large;
  populate(small.dataDirectory(), 1, 1);
  populate(large.dataDirectory(), repositories, 100);
  std::vector<double> starts;
  std::array<std::vector<double>, 2> firstReports;
  for (int i = 0; i < 9; ++i) {
    small.start();
    firstReports[0].push_back(secondsToGet(small, at(0, "/report/weekly")));
    small.kill();
    starts.push_back(secondsOf([&] { large.start(); }));
    firstReports[1].push_back(secondsToGet(large, at(i, "/report/weekly", i * 97 % repositories)));
    large.kill();
  }
  small.start();
  large.start();
  eventually([&] { return large.log().find("up to date") != std::string::npos; });
  const double again = requestsASecond(small, at(0, "/report/weekly")) /
                       requestsASecond(large, at(0, "/report/weekly"));
  const std::string size =
      fmt::format("{} repositories and {} runs", repositories, repositories * 100);
  row("Start-up with " + size, fmt::format("{:.3f} s", quantile(starts, 0.5)), "1 s");
  row("Reports with " + size + ", against one run",
      fmt::format("first {:.2f} times as slow, again {:.2f}",
                  quantile(firstReports[1], 0.5) / quantile(firstReports[0], 0.5), again),
      "2 times");
}

void measureServer(const std::vector<std::string>& profiles) {
  fmt::print("| Work | Figure | Goal |\n|---|---|---|\n");
  for (const int megabytes : {40, 400, 4000}) measureClassicUpload(profiles, megabytes);
  const Run run = sampleRun(scaled(9000), 56);
  const std::string archive = archiveOf(run);
  measureLargeRun(run, archive);
  measureRepeatedReports();
  measureWebhooks(archive, classicArchive(profiles, size_t{1'000'000} * scaled(400)));
  measureManyRuns();
}

}  // namespace
}  // namespace benchwarmer::testing

int main(int argc, char** argv) {
  using namespace benchwarmer::testing;
  try {
    if (argc > 1) percent = std::stoi(argv[1]);
    measureServer(argc > 2 ? profilesIn(argv[2]) : inventedProfiles());
  } catch (const std::exception& error) {
    std::fprintf(stderr, "bench-server: %s\n", error.what());
    return 1;
  }
}
