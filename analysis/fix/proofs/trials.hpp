#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

// What we ask of the trial plugin, and what it answers. Heartbeats here are free of the profiler's.
namespace benchwarmer::fix {

// A tactic's bytes in its file.
struct StepRange {
  size_t start = 0;
  size_t stop = 0;

  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 misreads the generated comparison.
  auto operator<=>(const StepRange&) const = default;
};

struct PlannedStep {
  StepRange range;
  bool admit = false;  // The step itself is not run, and its goal is taken as proved.
  std::map<std::string, double> tactics;  // Each with the most heartbeats that it may take.
};

struct TrialPlan {
  std::vector<std::pair<int, int>> watchedLines;  // The first and last of each theorem.
  std::vector<PlannedStep> steps;
};

std::string toJson(const TrialPlan& plan);

// A constant that a tactic's messages name.
struct LemmaMention {
  bool isUsed = false;    // By the proof that it found.
  bool rewrites = false;  // It is an equation or an equivalence.
};

// One run of a tactic on one goal.
struct TacticTrial {
  std::optional<double> heartbeats;  // Empty if it failed.
  double seconds = 0;
  int closedGoals = 0;
  std::vector<std::string> newGoals;  // Fingerprints.
  std::string said;
  std::map<std::string, LemmaMention> mentions;
};

// By step, and by the text of the tactic, which is empty for the step's own. A step such as the
// right side of `<;>` runs several times.
using TrialLog = std::map<StepRange, std::map<std::string, std::vector<TacticTrial>>>;

// The last line may have been cut short.
TrialLog readTrialLog(std::string_view text);

}  // namespace benchwarmer::fix
