// The size of each web page, and the time that the real server takes to send it.
// Usage: bench-pages [FRACTION of the full size]
#include <fmt/format.h>

#include <algorithm>
#include <chrono>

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
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "bench-pages: %s\n", error.what());
    return 1;
  }
}
