#pragma once

#include <map>
#include <string>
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

// Where one declaration's work went, by activity: a tactic, "instance search", "kernel".
struct Breakdown {
  std::string declaration;
  std::map<std::string, double> activities;

  bool operator==(const Breakdown&) const = default;
};

enum class Clock { heartbeats, seconds };

// A second, deep pass over one module. The head's Firefox profile is a file of the artifact.
struct DeepTrace {
  std::string module;
  Clock clock = Clock::seconds;
  std::vector<Breakdown> base;  // Empty if only the head was traced.
  std::vector<Breakdown> head;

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

// Whether the module was traced in seconds, so that the artifact holds its Firefox profile.
bool hasProfile(const Evidence& evidence, std::string_view module);

// Empty if the benchmark did not run on the base.
std::vector<double> baseSecondsOf(const Evidence& evidence, const std::string& benchmark);

// Each declaration's sum. The empty name holds the work that belongs to none.
std::map<std::string, double> totalsByDeclaration(const std::vector<Breakdown>& breakdowns);

}  // namespace benchwarmer
