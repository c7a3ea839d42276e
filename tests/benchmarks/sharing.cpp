// First looks and shards, in simulation. With KEEP, first looks on the real runs of a replay too.
#include <fmt/format.h>

#include <cstdio>
#include <cstdlib>

#include "analysis/graph/schedule.hpp"
#include "analysis/statistics/summary.hpp"
#include "analysis/support/text.hpp"
#include "storage/archive/artifact.hpp"
#include "storage/system/files.hpp"
#include "tests/support/simulated_library.hpp"

namespace benchwarmer::testing {
namespace {

constexpr int kTrials = 500;

double secondsOfAll(const Run& run) {
  double total = 0;
  for (const Module& module : run.modules) total += module.cpuSeconds.value_or(0);
  return total;
}

struct Tally {
  int looks = 0;
  int held = 0;
  std::vector<double> margins{};
  double mostSampled = 0;

  void add(const SimulatedLook& look, const Run& base) {
    ++looks;
    held += look.holdsTheTruth() ? 1 : 0;
    const Interval interval = look.estimate.interval.value_or(Interval{0, 2 * look.estimate.base});
    margins.push_back((interval.high - interval.low) / 2 / look.estimate.base);
    mostSampled = std::max(mostSampled, look.sampledSeconds / secondsOfAll(base));
  }

  void print(std::string_view modules, std::string_view change) const {
    fmt::print("| {} | {} | {:.1f}% of {} | ±{:.1f}% | {:.3f} |\n", modules, change,
               100.0 * held / looks, looks, 100 * median(margins), mostSampled);
  }
};

void simulateFirstLooks(std::mt19937& random) {
  for (const size_t modules : {size_t{160}, size_t{1000}, size_t{8000}}) {
    const Run base = simulatedLibrary(modules, 4.5, random);
    for (size_t kind = 0; kind < kSimulatedChanges.size(); ++kind) {
      const auto rise = [&](const Module&, bool uses) { return simulatedRise(kind, uses, random); };
      Tally tally;
      while (tally.looks < (modules > 1000 ? kTrials / 5 : kTrials)) {
        tally.add(simulateFirstLook(base, random, rise), base);
      }
      tally.print(std::to_string(modules), kSimulatedChanges[kind]);
    }
  }
}

// Of the commits that reach twenty modules or more, since a smaller change is sampled whole.
void resampleRealCommits(const fs::path& folder, std::mt19937& random) {
  Tally tally;
  for (const fs::path& file : filesBelow(folder, ".gz")) {
    if (!file.native().ends_with(".head.tar.gz")) continue;
    const Run head = readArtifact(file).run;
    const Run base = readArtifact(replaceAll(file.native(), ".head.", ".base.")).run;
    std::vector<Downstream> downstream;
    double truth = 0;
    for (const Module& module : head.modules) {
      truth += module.heartbeats.value_or(0);
      const Module* before = findModule(base, module.name);
      if (module.status == ModuleStatus::measured && module.heartbeats && before != nullptr &&
          before->sourceHash == module.sourceHash) {
        downstream.push_back({module.name});
      }
    }
    for (int trial = 0; downstream.size() >= 20 && trial < kTrials / 5; ++trial) {
      FirstLook look{head, downstream};
      chooseSample(look.downstream, base, sampleBudgetSeconds(base, 4),
                   static_cast<Fingerprint>(random()));
      SimulatedLook result{estimateTotal(base, look), truth};
      for (const Downstream& entry : look.downstream) {
        if (entry.sampled) {
          result.sampledSeconds += findModule(base, entry.module)->cpuSeconds.value_or(0);
        }
      }
      if (result.estimate.interval) tally.add(result, base);
    }
  }
  if (tally.looks > 0) tally.print("Real", "the replay's commits, where there was an estimate");
}

// Longest first, as a shard takes them.
double secondsOnCores(std::vector<double> jobs, int cores) {
  std::ranges::sort(jobs, std::greater());
  std::vector<double> ends(cores);
  for (const double seconds : jobs) *std::ranges::min_element(ends) += seconds;
  return std::ranges::max(ends);
}

void simulateShards(std::mt19937& random) {
  // These three are assumed: a runner's start with its checkout, toolchain and cache; the profiler;
  // and the CPU time that Lake and we take to put one module off.
  constexpr double kSetUpSeconds = 180;
  constexpr double kProfiler = 1.13;
  constexpr double kSecondsToPutOff = 0.1;
  const Run base = simulatedLibrary(8000, 4.5, random);
  const int cores = base.machine.cores;
  const double lake = kSetUpSeconds + simulateBuildSeconds(base, cores);
  std::vector<bool> edited(base.modules.size());
  edited[0] = true;
  fmt::print(
      "\n| {:.1f} CPU-hours, all downstream of one edit | Until the slowest ends | Against Lake |\n"
      "|---|--:|--:|\n| Lake, on one runner | {:.0f} s | |\n",
      secondsOfAll(base) / 3600, lake);
  for (const int maxRunners : {8, 20}) {
    const int runners =
        planJobs(base, {.editedPaths = {base.modules[0].path}, .maxRunners = maxRunners}).runners;
    const Shares shares(base, edited, false, runners);
    std::vector<std::vector<double>> jobs(runners);
    for (size_t i = 1; i < base.modules.size(); ++i) {
      const Module& module = base.modules[i];
      jobs[shares.shardOf(module.name) - 1].push_back(module.cpuSeconds.value_or(0) * kProfiler);
    }
    double slowest = 0;
    for (const auto& share : jobs) slowest = std::max(slowest, secondsOnCores(share, cores));
    slowest += kSetUpSeconds + base.modules[0].wallSeconds.value_or(0) * kProfiler +
               kSecondsToPutOff * static_cast<double>(base.modules.size()) / cores;
    fmt::print("| {} shards | {:.0f} s | {:.1f} times sooner |\n", runners, slowest,
               lake / slowest);
  }
}

}  // namespace
}  // namespace benchwarmer::testing

int main() try {
  using namespace benchwarmer::testing;
  std::mt19937 random(2027);
  fmt::print(
      "| Modules | What changes | Intervals that hold the total | Median interval | "
      "Largest sample, in builds |\n|--:|---|--:|--:|--:|\n");
  simulateFirstLooks(random);
  if (const char* kept = std::getenv("KEEP")) resampleRealCommits(kept, random);
  simulateShards(random);
} catch (const std::exception& error) {
  std::fprintf(stderr, "bench-sharing: %s\n", error.what());
  return 1;
}
