// The routes and commands that no other benchmark times, on a small run and a large one.
#include <fmt/format.h>

#include <map>

#include "tests/support/programs.hpp"
#include "tests/support/server_process.hpp"
#include "tests/support/server_samples.hpp"
#include "tests/support/stopwatch.hpp"

namespace benchwarmer::testing {
namespace {

using Times = std::vector<std::pair<std::string, double>>;

void timeCommands(const fs::path& folder, Times& times) {
  for (const char* words :
       {"report head.tgz", "report head.tgz --json", "compare base.tgz head.tgz", "graph head.tgz",
        "graph head.tgz --dot"}) {
    const Command command{
        {"sh", "-c", fmt::format("exec \"$0\" {} >/dev/null", words), builtProgram("benchwarmer")},
        folder};
    times.emplace_back(fmt::format("benchwarmer {}", words), secondsOf([&] { outputOf(command); }));
  }
}

void timeRoutes(const ServerProcess& server, Times& times) {
  const std::string api = "/-/api/repositories/org/repo";
  const std::map<std::string, std::string> paths{
      {"RUN/report/weekly", "/org/repo/" + shaOf(2) + "/report/weekly"},
      {"RUN/trace", "/org/repo/" + shaOf(2) + "/trace"},
      {"RUN/artifact", "/org/repo/" + shaOf(2) + "/artifact"},
      {"API/runs/SHA/modules, as CSV", api + "/runs/" + shaOf(2) + "/modules?format=csv"},
      {"API/runs/SHA/declarations, as CSV", api + "/runs/" + shaOf(2) + "/declarations?format=csv"},
      {"API/compare/SHA", api + "/compare/" + shaOf(2) + "?base=" + shaOf(1)},
      {"API/commits", api + "/commits"},
      {"badge.svg", "/org/repo/badge.svg"},
      {"/-/metrics", "/-/metrics"},
      {"/-/runner/org/repo/cache-digests", "/-/runner/org/repo/cache-digests"}};
  for (const auto& path : paths) {
    times.emplace_back("GET " + path.first, secondsOf([&] {
                         if (server.get(path.second).status != 200) {
                           throw std::runtime_error(path.second + " failed");
                         }
                       }));
  }
}

Times timeAll(int modules, int declarationsEach) {
  const TemporaryDirectory folder;
  ServerProcess server;
  server.start();
  const Run base = sampleRun(modules, declarationsEach);
  int commit = 0;
  for (const auto& [file, run] :
       {std::pair("base.tgz", base), {"head.tgz", withOnePercentChanged(base)}}) {
    writeFile(folder.path() / file, archiveOf(run));
    server.upload("/org/repo/" + shaOf(++commit), readFile(folder.path() / file),
                  {{"X-Benchwarmer-Visibility", "public"}});
  }
  Times times;
  timeCommands(folder.path(), times);
  timeRoutes(server, times);
  server.stop();
  for (const std::vector<std::string>& words :
       {std::vector<std::string>{"backup", folder.path() / "copy"}, {"reindex"}}) {
    const ProcessResult result = server.runCommand(words);
    if (result.exitCode != 0) throw std::runtime_error(result.err);
    times.emplace_back("benchwarmer-server " + words[0], result.usage.wallSeconds);
  }
  return times;
}

// With private imports, nearly any module could be the edit that sets off the longest rebuild.
void measureGraphGrowth() {
  fmt::print("\n| `benchwarmer graph` | Public imports | Private imports |\n|---|--:|--:|\n");
  const TemporaryDirectory folder;
  for (const int modules : {8'000, 20'000, 80'000}) {
    Run run = sampleRun(modules, 0);
    fmt::print("| {} modules |", modules);
    for (const bool isPublic : {true, false}) {
      for (Module& module : run.modules) {
        module.usesModuleSystem = true;
        for (Import& import : module.imports) import.isPublic = isPublic;
      }
      writeFile(folder.path() / "run.tgz", archiveOf(run));
      const ProcessResult result =
          runProcess({{builtProgram("benchwarmer"), "graph", "run.tgz"}, folder.path()});
      if (result.exitCode != 0) throw std::runtime_error(result.err);
      fmt::print(" {:.2f} s, {:.0f} MB |", result.usage.cpuSeconds,
                 result.usage.peakMemoryBytes / 1e6);
    }
    fmt::print("\n");
  }
}

}  // namespace
}  // namespace benchwarmer::testing

int main() try {
  const auto small = benchwarmer::testing::timeAll(192, 20);
  const auto large = benchwarmer::testing::timeAll(9000, 56);
  fmt::print("| Work | 192 modules | 9,000 modules |\n|---|--:|--:|\n");
  for (size_t i = 0; i < small.size(); ++i) {
    fmt::print("| `{}` | {:.0f} ms | {:.0f} ms |\n", small[i].first, small[i].second * 1000,
               large[i].second * 1000);
  }
  benchwarmer::testing::measureGraphGrowth();
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "bench-others: %s\n", error.what());
  return 1;
}
