// What `profile` adds to a command, beside hyperfine, and how quickly a long history answers.
//
//     bench-command [STORED_RUNS]

#include <fmt/format.h>

#include <random>

#include "analysis/statistics/summary.hpp"
#include "storage/local_history/history.hpp"
#include "storage/system/files.hpp"
#include "tests/support/programs.hpp"

namespace benchwarmer {
namespace {

constexpr int kRounds = 11;

ProcessResult runIn(const fs::path& folder, std::vector<std::string> words) {
  ProcessResult result = runProcess({std::move(words), folder});
  if (result.exitCode != 0) throw std::runtime_error(result.err);
  return result;
}

void printRatio(std::string_view work, const std::vector<double>& ours,
                const std::vector<double>& theirs) {
  fmt::print("| {} | {:.3f} ms, {:.2f}× hyperfine's {:.3f} ms | at most 1× |\n", work,
             median(ours) * 1000, median(ours) / median(theirs), median(theirs) * 1000);
}

// Both tools run with no shell, in turn, and write JSON.
void compareWithHyperfine(const fs::path& folder, int samples) {
  const std::string count = std::to_string(samples);
  std::vector<double> ourSample, ourWhole, theirSample, theirWhole;
  for (int round = 0; round < kRounds; ++round) {
    const ProcessResult ours =
        runIn(folder, {testing::builtProgram("benchwarmer"), "profile", "--warmup", "10",
                       "--repeat", count, "--output", "ours.json", "--", "true"});
    const ProcessResult theirs =
        runIn(folder, {"hyperfine", "--shell=none", "--warmup", "10", "--runs", count,
                       "--export-json", "theirs.json", "true"});
    const json::Document ourReport(readFile(folder / "ours.json"));
    const json::Document theirReport(readFile(folder / "theirs.json"));
    ourSample.push_back(ourReport["summary"]["median_ms"].number() / 1000);
    theirSample.push_back(theirReport["results"].items().at(0)["median"].number());
    ourWhole.push_back(ours.usage.wallSeconds);
    theirWhole.push_back(theirs.usage.wallSeconds);
  }
  printRatio("`profile -- true`: the median that it reports", ourSample, theirSample);
  printRatio("`profile -- true`: start to finish, " + count + " samples", ourWhole, theirWhole);
}

// One suite of four configurations, which gets slower ten times over.
void fillHistory(const fs::path& file, int runs) {
  History history(file);
  std::mt19937_64 random(1);
  std::lognormal_distribution<double> noise(0, 0.05);
  for (int number = 0; number < runs; ++number) {
    HistoryRun run{.suite = "sort",
                   .startedAt = 1'700'000'000 + number * 3600,
                   .environment = {.commit = fmt::format("{:040x}", random())}};
    const int level = 5 + number * 10 / runs;
    for (const int size : {1, 2, 4, 8}) {
      MeasuredConfiguration& measurement = run.measurements.emplace_back();
      measurement.configuration = {{"size", std::to_string(size)}};
      for (int sample = 0; sample < 7; ++sample) {
        addSample(measurement, kWallTime, "s", size * level * noise(random));
        addSample(measurement, kCpuTime, "s", size * level * noise(random));
      }
    }
    history.add(run);
  }
  history.pin({1}, "");
}

void timeHistory(const fs::path& folder, int runs) {
  fillHistory(folder / ".benchwarmer/history.db", runs);
  const std::string last = std::to_string(runs);
  const std::vector<std::vector<std::string>> commands{{"list"},
                                                       {"show"},
                                                       {"show", "sort"},
                                                       {"show", last + ".3"},
                                                       {"compare", "1", last},
                                                       {"compare", "sort"},
                                                       {"compare", "sort", "--baseline"},
                                                       {"trend", "sort"},
                                                       {"trend", "1.1", "--limit", last}};
  for (const std::vector<std::string>& command : commands) {
    std::vector<std::string> words = command;
    words.insert(words.begin(), testing::builtProgram("benchwarmer"));
    std::vector<double> seconds(kRounds);
    for (double& taken : seconds) taken = runIn(folder, words).usage.wallSeconds;
    fmt::print("| `{}`, {} stored runs | {:.1f} ms | under 100 ms |\n", fmt::join(command, " "),
               runs, median(seconds) * 1000);
  }
}

}  // namespace
}  // namespace benchwarmer

int main(int argc, char** argv) try {
  const int runs = argc > 1 ? std::stoi(argv[1]) : 10'000;
  const benchwarmer::TemporaryDirectory folder;
  fmt::print("| Work | Figure | Goal |\n|---|--:|---|\n");
  benchwarmer::compareWithHyperfine(folder.path(), std::max(2, runs / 20));
  benchwarmer::timeHistory(folder.path(), runs);
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
