#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/comparison/finding.hpp"
#include "analysis/graph/longest_path.hpp"
#include "analysis/graph/totals.hpp"
#include "analysis/model/evidence.hpp"

// The one judge of runs. docs/verdicts.md gives its rules.
namespace benchwarmer {

// A change in heartbeats matters when it passes both.
struct Thresholds {
  double relative = 0.02;
  std::optional<double> floor;  // By default, it follows the size of the project.

  bool operator==(const Thresholds&) const = default;
  double floorFor(double projectHeartbeats) const;
  // With the least default floor, if none is set.
  bool passedBy(double base, double head) const;
};

// A declaration that only one side has in that module and under that name.
struct CodeChange {
  Location where;
  double cost = 0;  // In `Comparison::costMetric`.
  std::string movedFrom;
  std::string formerName;
};

struct ImportChange {
  Location where;  // Of the importing module.
  std::string imported;
  bool added = true;
};

struct ModuleChange {
  const Module* base = nullptr;  // Null if it is new.
  const Module* head = nullptr;  // Null if it was removed.
  bool edited = false;
  double steadySeconds = 0;  // Of the head: the base's time, plus what is known to have changed.
};

// A module whose time or memory differs by more than heartbeats and the machines explain.
struct Suspect {
  std::string module;
  bool rose = true;
  bool glaring = false;  // A rise that noise hardly ever gives.
  // If only proofs are in question: the lines after which each side's reruns can stop.
  int baseLastLine = 0;
  int headLastLine = 0;
};

enum class Verdict { unchanged, improved, regressed, incomplete };

// Something that should have been measured and was not.
struct Gap {
  std::string summary;  // A few words, for a title: "the build failed".
  std::string detail;   // Whole sentences. Empty if the head's failure says it all.
};

// Points into both runs and the evidence, which must outlive it.
struct Comparison {
  const Run* base = nullptr;
  const Run* head = nullptr;
  const Evidence* evidence = nullptr;  // Of the head's job, whichever base that had.
  Thresholds thresholds;               // With the floor that was used.
  Verdict verdict = Verdict::unchanged;
  bool comparable = true;                  // If not, the totals say nothing of the change.
  std::vector<Gap> gaps;                   // Any fails a gate, whatever the verdict.
  std::vector<std::string> caveats;        // Plain sentences on how the two runs differ in kind.
  Metric costMetric = Metric::heartbeats;  // Wall seconds if either run is classic.

  std::vector<Finding> regressions;   // Worst first.
  std::vector<Finding> improvements;  // Best first.
  std::vector<Finding> lesserRises;   // The largest of those that are under the floor.
  std::vector<Notice> notices;
  std::vector<Suspect> suspects;  // Likeliest first.

  std::vector<CodeChange> added;  // Dearest first, like the next two.
  std::vector<CodeChange> removed;
  std::vector<CodeChange> moved;
  std::vector<ImportChange> importChanges;  // Of the modules that both sides have.
  std::vector<ModuleChange> modules;        // All but those that were carried over unchanged.
  double newCodeHeartbeats = 0;

  // As measured, perhaps on different machines.
  Totals baseTotals;
  Totals headTotals;
  BuildPath basePath;
  BuildPath headPath;

  // In steady seconds: what the change did to the base's times, with all noise taken out.
  double buildSecondsChange = 0;
  double pathSecondsChange = 0;
  BuildPath steadyPath;
  std::string pathChangedAt;  // The module that most of the path's change is due to.
};

Comparison compareRuns(const Run& base, const Run& head, const Evidence& evidence = kNoEvidence,
                       const Thresholds& thresholds = {});

// True if the reruns, traces and benchmarks were made against this base.
bool isAgainst(const Evidence& evidence, const Run& base);

// True if time or memory is confirmed to have grown.
bool confirmsRise(const Rerun& rerun);

// Both are shares: 0.05 for 5%.
struct Gate {
  std::optional<double> regression;  // Fails on a regression of this size.
  std::optional<double> budget;      // Fails if the project's total grows by this much.

  bool isSet() const { return regression || budget; }
  bool operator==(const Gate&) const = default;
};

// One plain sentence, or nothing if it passes. A comparison with a gap fails any gate that is set.
std::string whyGateFails(const Comparison& comparison, const Gate& gate);

}  // namespace benchwarmer
