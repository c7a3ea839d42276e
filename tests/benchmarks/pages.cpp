// The size of each web page, and the time that the real server takes to send it; then what a
// crowd that asks for a large comparison costs the server and its other visitors.
// Usage: bench-pages [FRACTION of the full size]
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <fstream>
#include <functional>
#include <thread>

#include "analysis/statistics/summary.hpp"
#include "tests/support/server_process.hpp"
#include "tests/support/server_samples.hpp"
#include "tests/support/stopwatch.hpp"

namespace benchwarmer::testing {
namespace {

constexpr int kDeclarationsEach = 56;
constexpr int kRepeats = 9;

void uploadPublicRun(const ServerProcess& server, const std::string& repository, int commit,
                     const Run& run) {
  const HttpReply reply = server.upload(
      fmt::format("/{}/{}", repository, shaOf(commit)), archiveOf(run),
      {{"X-Benchwarmer-Visibility", "public"},
       {"X-Benchwarmer-Commit-Time", formatTimestamp(1'700'000'000 + UnixTime{commit} * 3600)}});
  if (reply.status != 200) throw std::runtime_error(reply.body);
}

// Makes the first declaration of every hundredth module dearer.
void slowDown(Run& run, double heartbeats) {
  for (size_t i = 0; i < run.modules.size(); i += 100) {
    Module& module = run.modules[i];
    *module.declarations.edit()[0].heartbeats += heartbeats;
    *module.heartbeats += heartbeats;
    module.sourceHash = fmt::format("{}", *module.heartbeats);
  }
}

void measurePage(const ServerProcess& server, std::string_view title, const std::string& path) {
  std::vector<double> milliseconds;
  size_t bytes = 0;
  for (int i = 0; i <= kRepeats; ++i) {
    HttpReply reply;
    milliseconds.push_back(1000 * secondsOf([&] { reply = server.get(path); }));
    if (reply.status != 200) {
      throw std::runtime_error(fmt::format("{} gave {}", path, reply.status));
    }

    bytes = reply.body.size();
  }
  fmt::print("| {} | {} KB, {:.0f} ms (first visit {:.0f} ms) | 500 KB, 100 ms |\n", title,
             bytes / 1000, median(std::span(milliseconds).subspan(1)), milliseconds.front());
}

void measureLargeRun(const ServerProcess& server, int modules) {
  Run run = sampleRun(modules, kDeclarationsEach);
  uploadPublicRun(server, "org/large", 1, run);
  slowDown(run, 3000);
  uploadPublicRun(server, "org/large", 2, run);
  const std::string page = "/org/large/" + shaOf(2);
  const std::string declarations = page + "?view=declarations";
  const int count = modules * kDeclarationsEach;
  measurePage(server, fmt::format("Run of {} modules and {} declarations", modules, count), page);
  measurePage(server, "Its modules", page + "?view=modules");
  measurePage(server, "Its declarations", declarations);
  measurePage(server, "The middle page of them, by name",
              fmt::format("{}&sort=declaration&page={}", declarations, count / 100 + 1));
  measurePage(server, "A search of them", declarations + "&q=mul+comm");
  measurePage(server, "Comparison of two such runs", page + "?base=" + shaOf(1));
  measurePage(server, "Its modules", page + "?view=modules&base=" + shaOf(1));
}

void measureLongHistory(const ServerProcess& server, int commits) {
  Run run = sampleRun(3, 4);
  for (int commit = 1; commit <= commits; ++commit) {
    slowDown(run, commit % 200 == 0 ? 3000 : 1);
    run.toolchain = fmt::format("leanprover/lean4:v4.{}.0", commit / 300);
    run.modules[0].wallSeconds = 20 + commit * 7 % 5;
    uploadPublicRun(server, "org/long", commit, run);
  }
  const std::string history = "/org/long/history?commits=all&module=" + run.modules[0].name;
  measurePage(server, fmt::format("Repository with {} commits", commits), "/org/long");
  measurePage(server, "The same, all charted", "/org/long?commits=all");
  measurePage(server, "A module over them all", history);
  measurePage(server, "A declaration over them all",
              history + "&declaration=" + run.modules[0].declarations[0].name);
  measurePage(server, "One of its runs", "/org/long/" + shaOf(commits));
}

// As after an edit near the root: half of the modules are rebuilt, and differ by a part in 10,000.
Run withHalfRebuilt(Run run) {
  for (size_t i = 0; i < run.modules.size(); ++i) {
    Module& module = run.modules[i];
    module.status = 2 * i < run.modules.size() ? ModuleStatus::carried : ModuleStatus::measured;
    if (module.status == ModuleStatus::carried) continue;
    for (Declaration& declaration : module.declarations.edit()) *declaration.heartbeats *= 1.0001;
    *module.heartbeats *= 1.0001;
  }
  return run;
}

double peakMegabytesOf(const ServerProcess& server) {
  std::ifstream status(fmt::format("/proc/{}/status", server.pid()));
  std::string word;
  while (status >> word && word != "VmHWM:") continue;
  double kilobytes = 0;
  status >> kilobytes;
  return kilobytes / 1000;
}

// Each report on the small repository has another floor, so that none comes from a cache.
void measureCrowd(ServerProcess& server, std::string_view title, int visitors,
                  const std::function<std::string(int)>& pathOf) {
  server.stop();
  server.start();
  std::atomic<int> answered = 0;
  std::atomic<int> refused = 0;
  double slowestSmall = 0;
  bool smallFailed = false;
  const double seconds = secondsOf([&] {
    std::vector<std::jthread> crowd;
    crowd.reserve(visitors);
    for (int i = 0; i < visitors; ++i) {
      crowd.emplace_back([&, i] { ++(server.get(pathOf(i)).status == 200 ? answered : refused); });
    }
    for (int floor = 0; answered + refused < visitors; ++floor) {
      const std::string report =
          fmt::format("/org/small/{}/report/pr?base={}&floor={}", shaOf(2), shaOf(1), floor);
      slowestSmall = std::max(slowestSmall, secondsOf([&] {
                                smallFailed = smallFailed || server.get(report).status != 200;
                              }));
      std::this_thread::sleep_for(std::chrono::milliseconds(100));
    }
  });
  if (smallFailed) throw std::runtime_error("the small repository's report was refused");
  fmt::print("| {} | {} of {} in {:.1f} s | {:.0f} MB | {:.0f} ms |\n", title, answered.load(),
             visitors, seconds, peakMegabytesOf(server), 1000 * slowestSmall);
}

void measureCrowds(int modules) {
  constexpr int kVisitors = 40;
  ServerProcess server;
  server.start();
  for (const auto& [repository, size] : {std::pair("org/huge", modules), {"org/small", 20}}) {
    const Run base = sampleRun(size, 50);
    uploadPublicRun(server, repository, 1, base);
    uploadPublicRun(server, repository, 2, withHalfRebuilt(base));
  }
  const std::string run = "/org/huge/" + shaOf(2);
  const std::string query = "?floor=0&base=" + shaOf(1) + "&threshold=0.001";
  const std::array paths = {run + query, run + "/report/pr" + query,
                            "/-/api/repositories/org/huge/compare/" + shaOf(2) + query};
  fmt::print(
      "\n| At once, for {} modules | Answered | Peak memory (goal: 1 GB) "
      "| Slowest small report (goal: 1 s) |\n|---|--:|--:|--:|\n",
      modules);
  measureCrowd(server, "One comparison, as page, report and JSON", kVisitors,
               [&](int i) { return paths.at(i % paths.size()); });
  measureCrowd(server, "Each with another threshold", kVisitors / 4,
               [&](int i) { return paths.at(i % paths.size()) + std::to_string(i); });
  measureCrowd(server, "The run's declarations", kVisitors,
               [&](int i) { return fmt::format("{}?view=declarations&page={}", run, i + 1); });
}

}  // namespace
}  // namespace benchwarmer::testing

int main(int argc, char** argv) {
  using namespace benchwarmer::testing;
  try {
    const double fraction = argc > 1 ? std::stod(argv[1]) : 1;
    ServerProcess server;
    server.start();
    fmt::print("| Page | Size and median time | Goal |\n|---|--:|--:|\n");
    measureLargeRun(server, std::max(1, static_cast<int>(9000 * fraction)));
    measureLongHistory(server, std::max(1, static_cast<int>(5000 * fraction)));
    measurePage(server, "Home", "/");
    server.stop();
    measureCrowds(std::max(2, static_cast<int>(8000 * fraction)));
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "bench-pages: %s\n", error.what());
    return 1;
  }
}
