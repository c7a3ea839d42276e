#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "analysis/model/fingerprint.hpp"
#include "analysis/model/metrics.hpp"
#include "analysis/model/path_advice.hpp"
#include "analysis/support/shared_list.hpp"
#include "analysis/support/time.hpp"

// What one measurement of a project holds. Heartbeats are in the unit of `maxHeartbeats`.
// An empty optional or string means "not measured", never zero.
namespace benchwarmer {

inline constexpr double kDefaultMaxHeartbeats = 200'000;

// The version of what is measured and of how it is attributed. Raise it with any change to either:
// runs of different methods are never judged against each other.
inline constexpr int kMethod = 2;

enum class DeclarationKind {
  unknown,     // The run's method does not tell.
  proof,       // A theorem or an example.
  definition,  // Also an instance, a structure or an inductive type.
  command,     // Anything else, such as `#guard`, a notation, or all of a file's `variable`s.
};

struct Declaration {
  std::string name;  // As its author wrote it, with its namespace. Unique within its module.
  int line = 0;      // From 1; 0 if unknown.
  std::optional<double> heartbeats;  // Elaborating, checking and compiling it; not linting it.
  std::optional<double> seconds;
  bool secondsEstimated = false;
  double kernelHeartbeats = 0;
  double largestTaskHeartbeats = 0;  // Lean applies the limit to each task, not to their sum.
  double maxHeartbeats = kDefaultMaxHeartbeats;  // 0 is no limit.

  DeclarationKind kind = DeclarationKind::unknown;
  // Both ignore spacing and comments, and are 0 if the text is unknown.
  Fingerprint text = 0;       // Of all but its own name, so it outlasts a renaming.
  Fingerprint statement = 0;  // Of a proof's binders and type.
  int tokens = 0;             // The length of its text.
  bool isPrivate = false;
  bool hasSorry = false;
  // The nearest declaration through which all of the project's uses of this one lead, if there is
  // one. Following it again and again reaches each declaration that this is a helper of.
  std::string helperOf;
  std::string helperOfModule;  // Empty if that is this one's own module.
  int endLine = 0;             // The last line of its text; 0 if unknown.

  bool operator==(const Declaration&) const = default;
};

struct Import {
  std::string module;  // May name a module outside the run.
  bool isPublic = true;
  bool isMeta = false;
  bool importsAll = false;
  int line = 0;  // From 1; 0 if unknown.

  bool operator==(const Import&) const = default;
};

enum class ModuleStatus {
  measured,
  carried,   // Lake found it up to date; the values are those of the run that built it.
  untraced,  // It built, but has no heartbeats. Its `error` says why.
  failed,
};

// Lake's other jobs stand among the modules, as in `Main:c.o` and `tool:exe`. They have seconds and
// memory but no source and no heartbeats, and their `imports` are the steps that they wait for.
enum class StepKind { lean, compileC, link };

// Its heartbeats are those of its declarations, its linters and the remainder.
struct Module : Figures {
  std::string name;
  std::string path;        // Of the source, from the repository's root.
  std::string sourceHash;  // Differs between two runs exactly when the file was edited.
  ModuleStatus status = ModuleStatus::measured;
  std::string error;  // Lean's words, if it failed.
  bool usesModuleSystem = false;
  std::vector<Import> imports;
  std::map<std::string, double> categorySeconds;
  SharedList<Declaration> declarations;  // Runs share those of a module that did not change.
  std::map<std::string, double> linterHeartbeats;  // By the linter's full name.
  StepKind kind = StepKind::lean;
  int tokens = 0;  // The length of its source, comments aside; 0 if unknown.

  bool operator==(const Module&) const = default;
};

// A command declared in benchwarmer.toml.
struct BenchmarkResult {
  std::string name;
  std::vector<double> seconds;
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

// How far down a run's heartbeats can be believed, which depends on its Lean.
enum class Detail {
  declarations,
  modules,
  jointCompiling,  // Declarations, but compiling them is one entry in each module.
};

// What git says of a commit. Each field is empty or 0 if it is unknown.
struct CommitDetails {
  std::string parent;  // The first.
  UnixTime committedAt = 0;
  std::string title;  // The first line of its message.
  std::string author;

  bool operator==(const CommitDetails&) const = default;
};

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

  std::vector<BenchmarkResult> benchmarks;

  int method = kMethod;  // 1 for a classic run, and for an artifact that names none.
  Detail detail = Detail::declarations;
  // The project's Lean files that no measured target builds: the path from the repository's root,
  // and a hash that differs between two runs exactly when the file was edited.
  std::map<std::string, std::string> unbuiltSources;
  // What lean-toolchain asks for, if there was no elan to provide it and another Lean measured.
  std::string unmetToolchain;
  CommitDetails commitDetails;
  std::vector<PathAdvice> advice;  // The best first. Empty unless the run was asked for it.
  // If not 0, the run holds only the modules that one change reaches, and this many others were not
  // measured. It can be compared only with the other side of that change.
  int modulesLeftOut = 0;

  bool operator==(const Run&) const = default;
};

// Null if the run has no such module.
const Module* findModule(const Run& run, std::string_view name);

std::vector<const Module*> modulesOf(const Run& run);

// A partial run's `failure`.
std::string describeFailedModules(const std::vector<std::string>& names);

// Whether the runs have the same toolchain and the same revision of each dependency.
bool builtAlike(const Run& one, const Run& other);

// The module's heartbeats that belong to no declaration and no linter.
double remainderHeartbeats(const Module& module);

// The time that Lean took to start and to load the module's imports.
double startupSeconds(const Module& module);

// The part of the module's time that is not start-up. Being a share, it holds on a busy machine.
double workingShareOf(const Module& module);

// The part of its `maxHeartbeats` that the declaration uses.
double limitShareOf(const Declaration& declaration);

}  // namespace benchwarmer
