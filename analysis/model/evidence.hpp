#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/model/run.hpp"

// What a job found out by looking closer at a head, and at its base on the same machine.
namespace benchwarmer {

// One module built again and again, base and head in turn.
struct Rerun {
  std::string module;
  std::vector<Usage> base;
  std::vector<Usage> head;

  bool operator==(const Rerun&) const = default;
};

inline constexpr std::string_view kTermActivity = "term";
inline constexpr std::string_view kTerminationActivity = "termination proof";
inline constexpr std::string_view kSearchActivity = "instance search";
inline constexpr std::string_view kKernelActivity = "kernel";

// One activity at one place in the source. Work with no place of its own, such as the kernel's,
// stands on its declaration's line and has no text.
struct TracedStep {
  std::string activity;
  int firstLine = 0;  // From 1; 0 if unknown.
  int lastLine = 0;
  int column = 0;        // In bytes, from 0.
  std::string text;      // The start of its source.
  std::string goalCase;  // The name of its goal, if it ran on several, as under `<;>`.
  double cost = 0;       // Without the steps inside it, so that steps add up.

  bool operator==(const TracedStep&) const = default;
};

// What Lean did with a constant, and so what its count means.
enum class ConstantRole {
  simpLemma,       // Tried.
  grindLemma,      // Instantiated.
  caseSplit,       // `grind` split on it.
  instance,        // Tried.
  unfolded,        // By the elaborator.
  kernelUnfolded,  // By the kernel.
};

inline bool isLemmaRole(ConstantRole role) {
  return role == ConstantRole::simpLemma || role == ConstantRole::grindLemma;
}

struct ConstantCount {
  ConstantRole role = ConstantRole::simpLemma;
  std::string name;    // Without a private prefix.
  std::string module;  // That defines it. Empty if Lean did not say.
  double count = 0;
  double applied = 0;  // How often a simp lemma rewrote something.

  bool operator==(const ConstantCount&) const = default;
};

// Where one declaration's work went, by activity: a tactic, "instance search", "kernel".
struct Breakdown {
  std::string declaration;
  std::map<std::string, double> activities;
  std::vector<TracedStep> steps;  // In the order of the source. The cheapest may be left out.
  // Where both sides were traced, a constant is left out of both if its counts are the same and
  // the change did not touch it.
  std::vector<ConstantCount> constants;

  bool operator==(const Breakdown&) const = default;
};

// One declaration of the head, elaborated again with one lemma or instance switched off.
struct Trial {
  std::string declaration;
  std::string constant;
  double heartbeatsWith = 0;
  double heartbeatsWithout = 0;

  bool operator==(const Trial&) const = default;
};

enum class Clock { heartbeats, seconds };

// How much a trace could see.
enum class TraceDepth {
  activities,  // Our plugin did not work, or the artifact is older than it.
  steps,       // With places and constants.
};

// A second, deep pass over one module, up to the last declaration in question.
struct DeepTrace {
  std::string module;
  Clock clock = Clock::seconds;
  std::vector<Breakdown> base;  // Empty if only the head was traced.
  std::vector<Breakdown> head;
  TraceDepth depth = TraceDepth::activities;
  // The lines that were traced. Empty if they are too long to keep.
  std::string baseSource;
  std::string headSource;
  // By Lean's own categories, such as "grind ring".
  std::map<std::string, double> baseCategorySeconds;
  std::map<std::string, double> headCategorySeconds;
  std::vector<Trial> trials;
  bool hasProfile = clock == Clock::seconds;  // The head's Firefox profile is in the artifact.

  bool operator==(const DeepTrace&) const = default;
};

// It serves no comparison with another base than its own.
struct Evidence {
  std::string base;  // A commit. Empty if the job had none, and only traced the head.
  std::vector<Rerun> reruns;
  std::vector<DeepTrace> traces;
  // By name: the base's command, run in turn with the head's.
  std::map<std::string, std::vector<double>> baseBenchmarkSeconds;

  bool operator==(const Evidence&) const = default;
};

inline const Evidence kNoEvidence{};

// What one job hands over.
struct Artifact {
  Run run;
  Evidence evidence;

  bool operator==(const Artifact&) const = default;
};

// Whether the artifact holds the module's Firefox profile.
bool hasProfile(const Evidence& evidence, std::string_view module);

// Empty if the benchmark did not run on the base.
std::vector<double> baseSecondsOf(const Evidence& evidence, const std::string& benchmark);

// The counts of all those declarations together, the largest first.
std::vector<ConstantCount> sumOfCounts(const std::vector<const Breakdown*>& breakdowns);

// Each declaration's sum. The empty name holds the work that belongs to none.
std::map<std::string, double> totalsByDeclaration(const std::vector<Breakdown>& breakdowns);

}  // namespace benchwarmer
