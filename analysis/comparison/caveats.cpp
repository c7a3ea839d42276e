#include "analysis/comparison/caveats.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "analysis/comparison/notices.hpp"
#include "analysis/model/contents.hpp"
#include "analysis/statistics/rounds.hpp"
#include "analysis/support/text.hpp"

namespace benchwarmer {
namespace {

std::string listSome(std::vector<std::string> names) {
  constexpr size_t kShown = 5;
  const size_t hidden = names.size() - std::min(names.size(), kShown);
  names.resize(names.size() - hidden);
  if (hidden > 0) names.push_back(fmt::format("and {} more", hidden));
  return fmt::to_string(fmt::join(names, ", "));
}

std::vector<std::string> changedDependencies(const Run& base, const Run& head) {
  std::vector<std::string> changes;
  for (const auto& [name, revision] : head.dependencies) {
    const auto before = base.dependencies.find(name);
    if (before == base.dependencies.end()) {
      changes.push_back(name + " (added)");
    } else if (before->second != revision) {
      changes.push_back(fmt::format("{} ({:.10} → {:.10})", name, before->second, revision));
    }
  }
  for (const auto& [name, revision] : base.dependencies) {
    if (!head.dependencies.contains(name)) changes.push_back(name + " (removed)");
  }
  return changes;
}

// Modules and benchmarks whose time may have risen. The grave ones forbid a pass.
struct OpenQuestions {
  std::vector<std::string> grave;
  std::vector<std::string> slight;
  std::vector<std::string> lostInNoise;  // Every round that is allowed was run.
};

OpenQuestions leftByReruns(const Comparison& comparison) {
  std::map<std::string_view, bool> glaring;
  for (const Suspect& suspect : comparison.suspects) glaring[suspect.module] = suspect.glaring;
  OpenQuestions open;
  for (const Rerun& rerun : comparison.evidence->reruns) {
    if (!isUnsettled(rerun) || confirmsRise(rerun)) continue;
    if (!wantsAnotherRound(rerun)) {
      open.lostInNoise.push_back(rerun.module);
      continue;
    }
    (glaring[rerun.module] || !rerun.head.empty() ? open.grave : open.slight)
        .push_back(rerun.module);
  }
  for (const BenchmarkResult& benchmark : comparison.head->benchmarks) {
    const std::vector<double> base = baseSecondsOf(*comparison.evidence, benchmark.name);
    if (!base.empty() && !benchmark.seconds.empty() &&
        judgeBenchmark(base, benchmark.seconds) == Shift::tooFew &&
        std::ranges::min(benchmark.seconds) > std::ranges::min(base)) {
      open.grave.push_back(benchmark.name);
    }
  }
  return open;
}

// What the job found against another base may well hold against this one.
OpenQuestions leftWithoutEvidence(const Comparison& comparison) {
  constexpr double kBeyondAnotherMachine = 2;
  const Evidence& evidence = *comparison.evidence;
  OpenQuestions open;
  for (const Rerun& rerun : evidence.reruns) {
    if (confirmsRise(rerun)) open.grave.push_back(rerun.module);
  }
  for (const Suspect& suspect : comparison.suspects) {
    if (!suspect.rose) continue;
    (suspect.glaring ? open.grave : open.slight).push_back(suspect.module);
  }
  std::map<std::string_view, double> bestOfBase;
  for (const BenchmarkResult& benchmark : comparison.base->benchmarks) {
    if (!benchmark.seconds.empty()) {
      bestOfBase[benchmark.name] = std::ranges::min(benchmark.seconds);
    }
  }
  for (const BenchmarkResult& benchmark : comparison.head->benchmarks) {
    if (benchmark.seconds.empty()) continue;
    const auto best = bestOfBase.find(benchmark.name);
    const bool rose =
        judgeBenchmark(baseSecondsOf(evidence, benchmark.name), benchmark.seconds) == Shift::rose ||
        (best != bestOfBase.end() &&
         std::ranges::min(benchmark.seconds) >
             best->second * kBeyondAnotherMachine + rowOf(Metric::wallSeconds).leastChange);
    (rose ? open.grave : open.slight).push_back(benchmark.name);
  }
  std::ranges::sort(open.grave);
  open.grave.erase(std::unique(open.grave.begin(), open.grave.end()), open.grave.end());
  return open;
}

std::string firstLineOfError(std::string_view error) {
  constexpr size_t kLongest = 300;
  return shorten(error.substr(0, error.find('\n')), kLongest);
}

}  // namespace

bool isAgainst(const Evidence& evidence, const Run& base) {
  return !evidence.base.empty() && evidence.base == base.commit;
}

std::optional<Gap> whyIncomparable(const Run& base, const Run& head) {
  if (base.modulesLeftOut != head.modulesLeftOut && base.failure.empty() && head.failure.empty()) {
    return Gap{"one run holds only the modules that a change reaches",
               "A run that holds only the modules that a change reaches can be compared only with "
               "the base that was measured with it."};
  }
  if (!contentsOf(base).heartbeats || !contentsOf(head).heartbeats) return std::nullopt;
  if (base.method != head.method) {
    return Gap{"the two runs were measured by different methods",
               fmt::format("The base was measured by method {} and the head by method {}, which "
                           "count heartbeats differently. Measure both with the same version of "
                           "Benchwarmer.",
                           base.method, head.method)};
  }
  if (!head.toolchain.empty() && base.toolchain == head.toolchain &&
      base.unmetToolchain != head.unmetToolchain) {
    return Gap{"one Lean measured commits that ask for two",
               fmt::format("The two commits ask for different versions of Lean, but both were "
                           "measured with {}. Install elan, which provides each commit's own.",
                           head.toolchain)};
  }
  return std::nullopt;
}

std::vector<Gap> gapsInRuns(const PairedRuns& runs) {
  std::vector<Gap> gaps;
  if (!runs.head.failure.empty()) gaps.push_back({"the build failed"});
  if (!runs.base.failure.empty()) {
    gaps.push_back({"the base did not build", "The base run is partial. " + runs.base.failure});
  }
  if (!gaps.empty() || !runs.inHeartbeats) return gaps;

  std::vector<std::string> blind;
  std::string reason;
  for (const ModulePair& pair : runs.pairs) {
    if (pair.head == nullptr || pair.head->kind != StepKind::lean) continue;
    const Module* side = !pair.head->heartbeats ? pair.head : pair.base;
    if (side == nullptr || side->heartbeats || runs.editsReaching(pair).none()) continue;
    if (!pair.edited && pair.head->status == ModuleStatus::carried && !wasMeasuredAgain(pair)) {
      continue;
    }
    blind.push_back(pair.name());
    if (reason.empty()) reason = firstLineOfError(side->error);
  }
  if (!blind.empty()) {
    gaps.push_back(
        {fmt::format("{} no heartbeats", blind.size() == 1
                                             ? blind[0] + " has"
                                             : fmt::format("{} modules have", blind.size())),
         fmt::format("The change reaches modules that have no heartbeats: {}. {}", listSome(blind),
                     reason.empty() ? "They fail under Lean's profiler." : reason)});
  }
  return gaps;
}

std::vector<std::string> caveatsFor(const PairedRuns& runs) {
  const Run& base = runs.base;
  const Run& head = runs.head;
  std::vector<std::string> caveats;
  if (head.modulesLeftOut > 0 && head.modulesLeftOut == base.modulesLeftOut) {
    caveats.push_back(fmt::format(
        "Only the modules that the change reaches were measured, on both sides, and {} others were "
        "not. Totals, percentages and the longest path are of the measured ones.",
        head.modulesLeftOut));
  }
  if (contentsOf(base) != contentsOf(head)) {
    caveats.emplace_back(
        "One run is classic, so only what both have is compared: each module's build time, from "
        "a single sample.");
  } else if (!runs.inHeartbeats) {
    caveats.emplace_back(
        "Classic runs hold one sample of seconds and no heartbeats, so only large changes show.");
  } else if (!base.modules.empty() && !head.modules.empty()) {
    if (base.toolchain != head.toolchain) {
      caveats.push_back(
          fmt::format("The toolchain changed from {} to {}.", base.toolchain, head.toolchain));
    }
    if (const auto changes = changedDependencies(base, head); !changes.empty()) {
      caveats.push_back(fmt::format("Dependencies changed: {}.", listSome(changes)));
    }
    if (!head.unmetToolchain.empty() && head.unmetToolchain == base.unmetToolchain) {
      caveats.push_back(fmt::format("Both commits ask for {}, but were measured with {}.",
                                    head.unmetToolchain, head.toolchain));
    }
    const std::vector<std::string> tests = unbuiltEditsIn(runs).tests;
    if (!tests.empty() && base.method == head.method) {
      caveats.push_back(
          fmt::format("No measured target builds these edited tests: {}.", listSome(tests)));
    }
    if (!shareDeclarations(base, head)) {
      caveats.emplace_back(
          "With the Lean in use, heartbeats can be compared only for whole modules. Each module is "
          "judged by its total, so new code can read as a slowdown, or hide one.");
    }
  }
  return caveats;
}

void noteWhatEvidenceLeavesOpen(Comparison& comparison) {
  const bool against = isAgainst(*comparison.evidence, *comparison.base);
  std::vector<std::string> oneSided;
  for (const BenchmarkResult& benchmark : comparison.head->benchmarks) {
    if (!benchmark.error.empty()) {
      comparison.gaps.push_back({fmt::format("the benchmark {} failed", benchmark.name),
                                 fmt::format("The benchmark {} does not run: {}", benchmark.name,
                                             firstLineOfError(benchmark.error))});
    } else if (against && baseSecondsOf(*comparison.evidence, benchmark.name).empty()) {
      oneSided.push_back(benchmark.name);
    }
  }
  if (!oneSided.empty()) {
    comparison.caveats.push_back(
        fmt::format("These benchmarks did not run on the base, so they are not judged: {}.",
                    listSome(oneSided)));
  }
  std::vector<std::string> shallow;
  for (const DeepTrace& trace : comparison.evidence->traces) {
    if (against && trace.depth != TraceDepth::steps && !trace.base.empty()) {
      shallow.push_back(trace.module);
    }
  }
  if (!shallow.empty()) {
    comparison.caveats.push_back(fmt::format(
        "These modules were traced without Benchwarmer's plugin, so their findings name tactics, "
        "but no lines or constants: {}.",
        listSome(shallow)));
  }
  const OpenQuestions open = against ? leftByReruns(comparison) : leftWithoutEvidence(comparison);
  const auto sentenceOn = [&](const std::vector<std::string>& names) {
    return fmt::format("{} whether these changed in time or memory: {}.",
                       against
                           ? "Time ran out, or a side would not build again, before reruns settled"
                           : "The two runs were not measured side by side, so it is not known",
                       listSome(names));
  };
  if (!open.lostInNoise.empty()) {
    comparison.caveats.push_back(
        fmt::format("The machine was too noisy to tell whether these got slower: {}.",
                    listSome(open.lostInNoise)));
  }
  if (!open.slight.empty()) comparison.caveats.push_back(sentenceOn(open.slight));
  if (open.grave.empty()) return;
  comparison.gaps.push_back(
      {fmt::format("{} may have got slower", open.grave.front()),
       sentenceOn(open.grave) + (against ? " They looked slower. To allow more time, raise "
                                           "confirm-seconds in benchwarmer.toml."
                                         : " They looked slower. Measure the head again against "
                                           "this base.")});
}

}  // namespace benchwarmer
