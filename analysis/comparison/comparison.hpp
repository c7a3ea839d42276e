#pragma once

#include <cmath>
#include <optional>
#include <string>
#include <vector>

#include "analysis/graph/longest_path.hpp"
#include "analysis/graph/totals.hpp"
#include "analysis/model/evidence.hpp"
#include "analysis/statistics/relative_change.hpp"

namespace benchwarmer {

// A change counts when it passes both.
struct Thresholds {
  double relative = 0.02;
  double heartbeats = 100;

  bool operator==(const Thresholds&) const = default;
  bool passedBy(double base, double head) const {
    const double change = std::abs(head - base);
    return change > 0 && change >= heartbeats && change >= base * relative;
  }
};

struct Location {
  std::string module;
  std::string declaration;  // Empty for the module as a whole.
  std::string path;
  int line = 0;
};

// A change that is believed: heartbeats past the thresholds, or time or memory that was confirmed.
struct Finding {
  enum class Scope {
    declaration,
    module,
    spread,     // Small changes in many declarations downstream of the edited module at `where`.
    benchmark,  // `where.declaration` is its name.
  };
  Scope scope = Scope::declaration;
  Location where;
  Metric metric = Metric::heartbeats;
  double base = 0;
  double head = 0;
  int affectedDeclarations = 0;  // Of a spread.
  std::string hardestHit;        // Of a spread: the module that most of it is in.
  std::string
      afterEditTo;    // If its own module was not edited: the one edit that can have reached it.
  std::string cause;  // The activity that most of the change went to, if it was traced.
  double causeShare = 0;
  double largestPartChange = 0;  // The largest relative change of a module that this stands for.
  double limitShare = 0;         // The part of its `maxHeartbeats` that the declaration now uses.

  double relativeChange() const { return benchwarmer::relativeChange(base, head); }
  // Where a deep trace shows the cause.
  const std::string& moduleToTrace() const {
    return scope == Scope::spread ? hardestHit : where.module;
  }
};

// A declaration that only one side has in that module.
struct CodeChange {
  Location where;
  double cost = 0;  // In `Comparison::costMetric`.
  std::string movedFrom;
};

struct ModuleChange {
  const Module* base = nullptr;  // Null if it is new.
  const Module* head = nullptr;  // Null if it was removed.
  bool edited = false;
};

enum class Verdict { unchanged, improved, regressed, incomplete };

// Points into both runs and the evidence, which must outlive it.
struct Comparison {
  const Run* base = nullptr;
  const Run* head = nullptr;
  const Evidence* evidence = nullptr;  // Of the head's job, whichever base that had.
  Verdict verdict = Verdict::unchanged;
  std::vector<std::string> caveats;        // Plain sentences on how the two runs differ in kind.
  Metric costMetric = Metric::heartbeats;  // Wall seconds if either run is classic.
  std::vector<Finding> regressions;        // Worst first.
  std::vector<Finding> improvements;       // Best first.
  std::vector<CodeChange> added;           // Dearest first, like the next two.
  std::vector<CodeChange> removed;
  std::vector<CodeChange> moved;
  std::vector<ModuleChange> modules;  // All but those that were carried over unchanged.
  Totals baseTotals;
  Totals headTotals;
  BuildPath basePath;
  BuildPath headPath;

  // What the change did to the two build times, with the machines' noise taken out.
  double buildSecondsChange = 0;
  double pathSecondsChange = 0;
  std::string pathChangedAt;  // The module that most of the path's change is in.
};

Comparison compareRuns(const Run& base, const Run& head, const Evidence& evidence = kNoEvidence,
                       const Thresholds& thresholds = {});

// True if a regression is at least `gate` (0.05 for 5%), or the comparison is incomplete.
bool failsGate(const Comparison& comparison, double gate);

}  // namespace benchwarmer
