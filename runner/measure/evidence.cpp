#include "runner/measure/evidence.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <future>
#include <set>
#include <utility>

#include "analysis/comparison/edit_index.hpp"
#include "analysis/lean/condense.hpp"
#include "analysis/lean/costs.hpp"
#include "config/rules.hpp"
#include "runner/experiments/declared_benchmarks.hpp"
#include "runner/measure/deep_trace.hpp"
#include "runner/measure/reruns.hpp"
#include "runner/measure/weighing.hpp"
#include "runner/system/progress.hpp"
#include "runner/system/timings.hpp"

namespace benchwarmer {
namespace {

using Seconds = std::chrono::duration<double>;

constexpr size_t kMostModulesForCauses = 5;
constexpr size_t kMostDeclarationsTried = 5;

// A second look that fails costs only its own evidence, never the run.
template <typename Look>
void attempt(const std::string& module, Look look) {
  try {
    look();
  } catch (const std::exception& error) {
    note(fmt::format("No further evidence on {}: {}", module, error.what()));
  }
}

// Only a guard against a Lean that hangs, so it allows for a machine that has since become busy.
Seconds timeAllowedFor(const MeasuredTree& tree, const std::string& module) {
  const Module* found = findModule(tree.run, module);
  return Seconds(60 + 10 * (found == nullptr ? 0 : found->wallSeconds.value_or(0)));
}

void keepTrace(MeasuredTree& head, DeepTrace trace, TracedFile& traced,
               const EditIndex& edits = {}) {
  trace.hasProfile = !hasProfile(head.evidence, trace.module);
  if (trace.hasProfile) {
    head.profiles.push_back(
        {profilePathInArtifact(trace.module), std::move(traced.firefoxProfile)});
  }
  lean::condense(trace, [&](const ConstantCount& constant) {
    return edits.behindConstant(constant) != nullptr;
  });
  if (trace.clock == Clock::seconds) {
    lean::addMeasuredSeconds(*std::ranges::find(head.run.modules, trace.module, &Module::name),
                             trace.head);
  }
  head.evidence.traces.push_back(std::move(trace));
}

DeepTrace traceOfHead(const std::string& module, Clock clock, const TracedFile& traced) {
  return {.module = module,
          .clock = clock,
          .head = traced.breakdowns,
          .depth = traced.depth,
          .headSource = traced.source,
          .headCategorySeconds = traced.categorySeconds};
}

// The theorems that the change left as they were, on one side. The cheapest are not worth skipping.
std::vector<const Declaration*> bystandersIn(const ModulePair& pair,
                                             const Declaration* Work::*side) {
  constexpr double kLeastHeartbeats = 20;
  constexpr double kSameCost = 0.005;
  std::vector<const Declaration*> theorems;
  for (const Work& work : pair.kept) {
    const double before = work.base->heartbeats.value_or(0);
    const double change = std::abs(work.head->heartbeats.value_or(0) - before);
    // Only a proof that is a command of its own has a statement.
    if (work.hasSameText() && work.baseModule == pair.base && work.head->statement != 0 &&
        before >= kLeastHeartbeats && change <= before * kSameCost) {
      theorems.push_back(work.*side);
    }
  }
  return theorems;
}

// Heartbeats do not mind company, so in them the two sides are traced at once. The first pass has
// told all that heartbeats can about linters and unchanged proofs.
void traceBothSides(MeasuredTree& base, MeasuredTree& head, const std::string& module, Clock clock,
                    const Inquiry& inquiry) {
  showProgress("Finding the cause in " + module);
  const bool inHeartbeats = clock == Clock::heartbeats;
  const PairedRuns runs(base.run, head.run);
  const auto requestFor = [&](const MeasuredTree& tree, int lastLine,
                              const Declaration* Work::*side) {
    TraceRequest request{
        .clock = clock, .lastLine = lastLine, .timeout = timeAllowedFor(tree, module)};
    if (inHeartbeats) request.skipped = bystandersIn(*runs.find(module), side);
    return request;
  };
  const LeanCall headCall = head.callFor(module);
  std::future<TracedFile> tracingBase;
  if (base.canBuild() && findModule(base.run, module) != nullptr) {
    LeanCall baseCall = base.callFor(module);
    // One Lean needs its plugins built only once.
    if (base.run.toolchain == head.run.toolchain) baseCall.plugin = headCall.plugin;
    tracingBase = std::async(inHeartbeats ? std::launch::async : std::launch::deferred, traceDeeply,
                             baseCall, requestFor(base, inquiry.baseLastLine, &Work::base));
  }
  TracedFile after = traceDeeply(headCall, requestFor(head, inquiry.headLastLine, &Work::head));
  DeepTrace trace = traceOfHead(module, clock, after);
  if (tracingBase.valid()) {
    TracedFile before = tracingBase.get();
    trace.base = std::move(before.breakdowns);
    trace.depth = std::min(before.depth, after.depth);
    trace.baseSource = std::move(before.source);
    trace.baseCategorySeconds = std::move(before.categorySeconds);
  }
  keepTrace(head, std::move(trace), after, EditIndex(runs));
}

// Each step answers one question, and can raise the next by splitting a finding in two.
class CauseFinder {
 public:
  CauseFinder(MeasuredTree& base, MeasuredTree& head) : base_(base), head_(head) {}

  // Returns whether it had anything to do.
  bool lookInto(const std::vector<Finding>& findings) {
    for (const Finding& finding : findings) {
      const std::string module = finding.moduleToTrace();
      if (module.empty() || finding.metric != Metric::heartbeats) continue;
      if (traced_.size() < kMostModulesForCauses && traced_.insert(module).second) {
        attempt(module, [&] {
          traceBothSides(base_, head_, module, Clock::heartbeats, inquiryInto(module, findings));
        });
        return true;
      }
      if (!finding.inquiry.toTry.empty() && tried_.size() < kMostDeclarationsTried &&
          tried_.emplace(module, finding.inquiry.declaration).second) {
        attempt(module, [&] { runTrials(module, finding.inquiry); });
        return true;
      }
    }
    return false;
  }

 private:
  // Far enough for every finding in the module.
  static Inquiry inquiryInto(const std::string& module, const std::vector<Finding>& findings) {
    Inquiry whole;
    for (const Finding& finding : findings) {
      if (finding.moduleToTrace() != module) continue;
      if (finding.inquiry.baseLastLine == 0 || finding.inquiry.headLastLine == 0) return {};
      whole.baseLastLine = std::max(whole.baseLastLine, finding.inquiry.baseLastLine);
      whole.headLastLine = std::max(whole.headLastLine, finding.inquiry.headLastLine);
    }
    return whole;
  }

  void runTrials(const std::string& module, const Inquiry& inquiry) {
    showProgress("Trying edits apart in " + inquiry.declaration);
    const auto& declarations = findModule(head_.run, module)->declarations;
    const std::vector<Trial> trials =
        tryApart(head_.callFor(module),
                 *std::ranges::find(declarations, inquiry.declaration, &Declaration::name),
                 inquiry.toTry, timeAllowedFor(head_, module));
    for (DeepTrace& trace : head_.evidence.traces) {
      if (trace.module != module || trace.clock != Clock::heartbeats) continue;
      trace.trials.insert(trace.trials.end(), trials.begin(), trials.end());
    }
  }

  MeasuredTree& base_;
  MeasuredTree& head_;
  std::set<std::string> traced_;
  std::set<std::pair<std::string, std::string>> tried_;
};

void explainRegressions(MeasuredTree& base, MeasuredTree& head, std::vector<Finding> findings) {
  const Thresholds thresholds = thresholdsOf(head.project().config);
  for (CauseFinder finder(base, head); finder.lookInto(findings);) {
    findings = compareRuns(base.run, head.run, head.evidence, thresholds).regressions;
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
      attempt(rerun.module, [&] { traceBothSides(base, head, rerun.module, Clock::seconds, {}); });
    }
  }
  explainRegressions(base, head, first.regressions);
  if (config.benchmarks.empty()) return;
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
    attempt(entry.second, [&] {
      showProgress("Tracing " + entry.second);
      TracedFile traced =
          traceDeeply(tree.callFor(entry.second),
                      {.clock = Clock::seconds, .timeout = timeAllowedFor(tree, entry.second)});
      keepTrace(tree, traceOfHead(entry.second, Clock::seconds, traced), traced);
    });
  }
}

}  // namespace benchwarmer
