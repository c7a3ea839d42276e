#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "analysis/support/shared_list.hpp"
#include "analysis/support/time.hpp"

// What one measurement of a project holds. Heartbeats are in the unit of `maxHeartbeats`.
// An empty optional or string means "not measured", never zero.
namespace benchwarmer {

inline constexpr double kDefaultMaxHeartbeats = 200'000;

struct Declaration {
  std::string name;  // As its author wrote it, with its namespace. Unique within its module.
  int line = 0;      // From 1; 0 if unknown.
  std::optional<double> heartbeats;
  std::optional<double> seconds;
  bool secondsEstimated = false;
  double kernelHeartbeats = 0;
  double largestTaskHeartbeats = 0;  // Lean applies the limit to each task, not to their sum.
  double maxHeartbeats = kDefaultMaxHeartbeats;  // 0 is no limit.

  bool operator==(const Declaration&) const = default;
};

struct Import {
  std::string module;  // May name a module outside the run.
  bool isPublic = true;
  bool isMeta = false;
  bool importsAll = false;

  bool operator==(const Import&) const = default;
};

enum class ModuleStatus {
  measured,
  carried,   // Lake found it up to date; the values are those of the run that built it.
  untraced,  // It failed under the profiler and was built plainly, so it has no heartbeats.
  failed,
};

struct Module {
  std::string name;
  std::string path;        // Of the source, from the repository's root.
  std::string sourceHash;  // Differs between two runs exactly when the file was edited.
  ModuleStatus status = ModuleStatus::measured;
  std::string error;  // Lean's words, if it failed.
  std::optional<double> wallSeconds;
  std::optional<double> cpuSeconds;
  std::optional<double> heartbeats;  // Its declarations and the remainder.
  std::optional<double> peakMemoryBytes;
  std::optional<double> oleanBytes;
  bool usesModuleSystem = false;
  std::vector<Import> imports;
  std::map<std::string, double> categorySeconds;
  SharedList<Declaration> declarations;  // Runs share those of a module that did not change.

  bool operator==(const Module&) const = default;
};

// The cost of one process.
struct Usage {
  double wallSeconds = 0;
  double cpuSeconds = 0;
  double peakMemoryBytes = 0;

  bool operator==(const Usage&) const = default;
};

// One module built again and again on one machine, base and head in turn.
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

// A command declared in benchwarmer.toml.
struct BenchmarkResult {
  std::string name;
  std::vector<double> seconds;
  std::vector<double> baseSeconds;  // The base's command, run in turn with it on the same machine.
  std::map<std::string, double> metrics;  // What the program itself reported.
  std::string error;

  bool operator==(const BenchmarkResult&) const = default;
};

struct Machine {
  std::string os;
  std::string cpu;
  int cores = 0;
  double memoryBytes = 0;

  bool operator==(const Machine&) const = default;
};

enum class RunFormat { native, classic };

struct Run {
  RunFormat format = RunFormat::native;
  std::string commit;
  std::string branch;
  bool dirty = false;
  UnixTime startedAt = 0;
  std::string toolchain;
  std::map<std::string, std::string> dependencies;  // Package name to revision.
  Machine machine;
  std::string failure;          // Why the run is partial; empty if it is complete.
  std::string cacheDigest;      // SHA-256 of the build cache that this run saved.
  std::vector<Module> modules;  // Sorted by name.

  // Classic runs have no import edges, only the path that lakeprof picked.
  std::vector<std::string> recordedLongestPath;

  // Evidence gathered against `comparedWith`, which serves no comparison with another base.
  std::string comparedWith;
  std::vector<Rerun> reruns;
  std::vector<DeepTrace> traces;

  std::vector<BenchmarkResult> benchmarks;

  bool operator==(const Run&) const = default;
};

// Null if the run has no such module.
const Module* findModule(const Run& run, std::string_view name);

std::vector<const Module*> modulesOf(const Run& run);

// Whether the runs have the same toolchain and the same revision of each dependency.
bool builtAlike(const Run& one, const Run& other);

// Whether the module was traced in seconds, so that the artifact holds its Firefox profile.
bool hasProfile(const Run& run, std::string_view module);

// Each declaration's sum. The empty name holds the work that belongs to none.
std::map<std::string, double> totalsByDeclaration(const std::vector<Breakdown>& breakdowns);

// The module's heartbeats that belong to no declaration.
double remainderHeartbeats(const Module& module);

// The time that Lean took to start and to load the module's imports.
double startupSeconds(const Module& module);

// The part of the module's time that is not start-up. Being a share, it holds on a busy machine.
double workingShareOf(const Module& module);

// The part of its `maxHeartbeats` that the declaration uses.
double limitShareOf(const Declaration& declaration);

}  // namespace benchwarmer
