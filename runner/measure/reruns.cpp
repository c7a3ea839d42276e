#include "runner/measure/reruns.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <optional>

#include "analysis/statistics/rounds.hpp"
#include "runner/system/progress.hpp"
#include "runner/system/timings.hpp"

namespace benchwarmer {
namespace {

// One side of a suspect, ready to be compiled any number of times.
class RerunSide {
 public:
  // It stops after `lastLine`, unless that is 0.
  RerunSide(MeasuredTree& tree, const std::string& module, int lastLine)
      : call_(tree.callFor(module)), lastLine_(lastLine) {}

  Usage compile(double secondsAllowed) const {
    const ProcessResult result = call_.run(
        {.lastLine = lastLine_, .timeout = std::chrono::duration<double>(secondsAllowed)});
    if (result.exitCode == 0) return result.usage;
    throw std::runtime_error(result.timedOut ? "time ran out"
                                             : "it failed when it was built again");
  }

 private:
  const LeanCall& call_;
  int lastLine_;
};

Usage firstPassOf(const MeasuredTree& tree, const std::string& name) {
  const Module& module = *findModule(tree.run, name);
  return {module.wallSeconds.value_or(0), module.cpuSeconds.value_or(0),
          module.peakMemoryBytes.value_or(0)};
}

bool isWorthAnotherRound(const Suspect& suspect, const Rerun& rerun) {
  // One disturbed sample of the base must not clear what stood out so far.
  if (suspect.glaring && rerun.head.size() < 2) return true;
  return wantsAnotherRound(rerun) &&
         (!suspect.rose || isUnsettled(rerun) || baseMayHideALoss(rerun));
}

class Rerunner {
 public:
  Rerunner(MeasuredTree& base, MeasuredTree& head, double seconds)
      : base_(base), head_(head), seconds_(seconds) {}

  Rerun rerun(Suspect suspect) {
    Rerun rerun{suspect.module};
    try {
      takeRounds(suspect, rerun);
    } catch (const std::exception& error) {
      // A file cannot be cut just anywhere, as in the middle of a `mutual` block.
      if (suspect.headLastLine != 0 && rerun.head.empty()) {
        suspect.baseLastLine = suspect.headLastLine = 0;
        return this->rerun(suspect);
      }
      note(fmt::format("No further reruns of {}: {}", suspect.module, error.what()));
    }
    return rerun;
  }

 private:
  double secondsLeft() const { return seconds_ - secondsSince(started_); }

  void takeRounds(const Suspect& suspect, Rerun& rerun) {
    const Usage firstPass = firstPassOf(head_, suspect.module);
    const double round = firstPassOf(base_, suspect.module).wallSeconds + firstPass.wallSeconds;
    if (secondsLeft() < round) return;
    const RerunSide base(base_, suspect.module, suspect.baseLastLine);
    std::optional<RerunSide> head;
    // A rise that has shown again is followed to its end, or a long module could never be judged.
    while (isWorthAnotherRound(suspect, rerun) &&
           (secondsLeft() > round || (!rerun.head.empty() && isUnsettled(rerun)))) {
      showProgress(fmt::format("Rerunning {}, round {}", suspect.module, rerun.head.size() + 1));
      // Taking turns to go first cancels a steady drift in the machine's speed.
      std::optional<Usage> after;
      if (rerun.head.size() % 2 == 1) after = head->compile(seconds_);
      const Usage before = base.compile(seconds_);
      if (!head) {
        // Most often the base's figure was just from a quicker machine, which this alone shows.
        const Rerun trial{suspect.module, {before}, {firstPass}};
        if (suspect.rose && !isWorthAnotherRound(suspect, trial)) {
          rerun = trial;
          return;
        }
        head.emplace(head_, suspect.module, suspect.headLastLine);
      }
      rerun.head.push_back(after ? *after : head->compile(seconds_));
      rerun.base.push_back(before);
    }
  }

  MeasuredTree& base_;
  MeasuredTree& head_;
  double seconds_;
  std::chrono::steady_clock::time_point started_ = std::chrono::steady_clock::now();
};

}  // namespace

std::vector<Rerun> rerunSuspects(MeasuredTree& base, MeasuredTree& head,
                                 const std::vector<Suspect>& suspects, double seconds) {
  constexpr size_t kMostRecorded = 1000;
  Rerunner rerunner(base, head, seconds);
  std::vector<Rerun> reruns;
  for (const Suspect& suspect : suspects) {
    Rerun rerun = rerunner.rerun(suspect);
    if (suspect.rose || !rerun.head.empty()) reruns.push_back(std::move(rerun));
    if (reruns.size() == kMostRecorded) break;
  }
  return reruns;
}

}  // namespace benchwarmer
