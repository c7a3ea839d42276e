#include "runner/measure/evidence.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <future>

#include "analysis/lean/costs.hpp"
#include "config/rules.hpp"
#include "runner/experiments/declared_benchmarks.hpp"
#include "runner/measure/deep_trace.hpp"
#include "runner/measure/reruns.hpp"
#include "runner/system/progress.hpp"
#include "runner/system/timings.hpp"

namespace benchwarmer {
namespace {

using Seconds = std::chrono::duration<double>;

constexpr size_t kMostModulesForCauses = 5;

double wallSecondsIn(const MeasuredTree& tree, const std::string& module) {
  const Module* found = findModule(tree.run, module);
  return found == nullptr ? 0 : found->wallSeconds.value_or(0);
}

// A second look that fails costs only its own evidence, never the run.
template <typename Look>
void attempt(const std::string& module, Look look) {
  try {
    look();
  } catch (const std::exception& error) {
    note(fmt::format("No further evidence on {}: {}", module, error.what()));
  }
}

LeanCall tracingCall(MeasuredTree& tree, const std::string& module) {
  LeanCall call = tree.callFor(module);
  call.command.timeout = Seconds(15 + 6 * wallSecondsIn(tree, module));
  return call;
}

struct TracedSide {
  std::vector<Breakdown> breakdowns;
  std::string firefoxProfile;
  bool isShallow = false;  // The deep trace took too long.
};

TracedSide traceSide(const LeanCall& call, Clock clock) {
  const auto started = std::chrono::steady_clock::now();
  TracedFile traced = traceDeeply(call, clock);
  const double abandoned = secondsSince(started) - traced.usage.wallSeconds;
  return {lean::breakdownsOf(traced.profile), std::move(traced.firefoxProfile),
          call.command.timeout <= Seconds(abandoned)};
}

void traceSeconds(MeasuredTree& head, const std::string& module, MeasuredTree* base) {
  showProgress("Tracing " + module);
  TracedSide after = traceSide(tracingCall(head, module), Clock::seconds);
  DeepTrace trace{module, Clock::seconds, {}, std::move(after.breakdowns)};
  if (base != nullptr) {
    trace.base = traceSide(tracingCall(*base, module), Clock::seconds).breakdowns;
  }
  lean::addMeasuredSeconds(*std::ranges::find(head.run.modules, module, &Module::name), trace.head);
  head.evidence.traces.push_back(std::move(trace));
  head.profiles.push_back({profilePathInArtifact(module), std::move(after.firefoxProfile)});
}

// Heartbeats do not mind company, so the two sides are traced at once. Returns whether the module
// could be traced deeply in time.
bool traceHeartbeats(MeasuredTree& base, MeasuredTree& head, const std::string& module) {
  showProgress("Finding the cause in " + module);
  auto tracingBase =
      std::async(std::launch::async, traceSide, tracingCall(base, module), Clock::heartbeats);
  TracedSide after = traceSide(tracingCall(head, module), Clock::heartbeats);
  TracedSide before = tracingBase.get();
  // Beside a shallow trace, every tactic of a deep one would seem to have come or gone.
  if (before.isShallow == after.isShallow) {
    head.evidence.traces.push_back(
        {module, Clock::heartbeats, std::move(before.breakdowns), std::move(after.breakdowns)});
  }
  return !after.isShallow;
}

void traceRegressions(MeasuredTree& base, MeasuredTree& head,
                      const std::vector<Finding>& findings) {
  std::vector<std::string> traced;
  for (const Finding& finding : findings) {
    const std::string module = finding.moduleToTrace();
    if (module.empty() || std::ranges::count(traced, module) > 0) continue;
    if (traced.size() == kMostModulesForCauses) return;
    traced.push_back(module);
    attempt(module, [&] {
      const bool hasBase = base.canBuild() && findModule(base.run, module) != nullptr;
      if (hasBase && !traceHeartbeats(base, head, module)) return;
      if (!hasProfile(head.evidence, module)) traceSeconds(head, module, nullptr);
    });
  }
}

}  // namespace

void gatherEvidence(MeasuredTree& base, MeasuredTree& head) {
  if (!base.run.failure.empty() || !head.run.failure.empty()) return;
  const RepositoryConfig& config = head.project().config;
  const Comparison first = compareRuns(base.run, head.run, head.evidence, thresholdsOf(config));
  head.evidence.base = base.run.commit;
  if (first.comparable && config.confirmSeconds > 0) {
    head.evidence.reruns = rerunSuspects(base, head, first.suspects, config.confirmSeconds);
  }
  for (const Rerun& rerun : head.evidence.reruns) {
    if (confirmsRise(rerun)) {
      attempt(rerun.module, [&] { traceSeconds(head, rerun.module, &base); });
    }
  }
  traceRegressions(base, head, first.regressions);
  DeclaredResults benchmarks = runDeclaredBenchmarks(
      config.benchmarks, head.project().directory,
      base.canBuild() ? std::optional(base.project().directory) : std::nullopt);
  head.run.benchmarks = std::move(benchmarks.head);
  head.evidence.baseBenchmarkSeconds = std::move(benchmarks.baseSeconds);
}

void traceSlowest(MeasuredTree& tree, size_t count) {
  std::vector<std::pair<double, std::string>> ranked;
  for (const Module& module : tree.run.modules) {
    if (module.heartbeats) ranked.emplace_back(module.wallSeconds.value_or(0), module.name);
  }
  std::ranges::sort(ranked, std::greater());
  ranked.resize(std::min(count, ranked.size()));
  for (const auto& entry : ranked) {
    if (hasProfile(tree.evidence, entry.second)) continue;
    attempt(entry.second, [&] { traceSeconds(tree, entry.second, nullptr); });
  }
}

}  // namespace benchwarmer
