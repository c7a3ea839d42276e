#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/model/evidence.hpp"
#include "analysis/model/metrics.hpp"
#include "analysis/statistics/relative_change.hpp"

// What a comparison has to tell a reviewer.
namespace benchwarmer {

struct Location {
  std::string module;
  std::string declaration;  // Empty for the module as a whole.
  std::string path;
  int line = 0;
};

struct SourceRange {
  std::string path;  // Empty if the place is unknown.
  int firstLine = 0;
  int lastLine = 0;
};

inline constexpr std::string_view kImportActivity = "import";
inline constexpr std::string_view kLinterActivity = "linter";

// How a constant is known to have caused a finding.
enum class Blame {
  none,        // It is only what Lean worked on most.
  onlyChange,  // Nothing else that reaches the finding was changed.
  counts,      // Of all that was changed, Lean used only this in the work that grew.
  trial,       // Switching it off undid the rise.
};

// What the change did to a constant.
enum class ConstantEdit { none, added, edited, removed };

struct Cause {
  // A tactic, "instance search", "kernel", or one of the two above. Empty if nothing was traced.
  std::string activity;
  // Where known: the imported module, the linter, or the lemma, instance or definition behind it.
  std::string constant;
  SourceRange range;  // Of the constant; or of the command that gives it an attribute.
  double share = 0;   // Of the change. 0 if it cannot be told from the other causes' shares.

  SourceRange step;  // Where the activity grew most, if that is a piece of the source.
  std::string stepText;
  std::string goalCase;
  std::string solver;  // The part of `grind` that took most of its added time.

  Blame blame = Blame::none;
  ConstantEdit edit = ConstantEdit::none;
  std::optional<ConstantCount> counts;  // In the head's traced declarations.
  double baseCount = 0;
  double trialSaving = 0;  // The share of a declaration's heartbeats that switching it off saved.

  // "simp", "import Lean" or "tidyLinter".
  std::string label() const {
    if (activity == kImportActivity) return activity + " " + constant;
    return activity.empty() || activity == kLinterActivity ? constant : activity;
  }
};

// One of the declarations or modules that a finding stands for.
struct FindingPart {
  Location where;
  double base = 0;
  double head = 0;
};

// What a job can do to find a finding's cause, in the module of its hardest hit.
struct Inquiry {
  // Each side's trace can stop after this line, unless it is 0.
  int baseLastLine = 0;
  int headLastLine = 0;
  // Once there is a trace whose counts do not decide: what to switch off, and in which declaration.
  std::vector<ConstantCount> toTry;
  std::string declaration;
};

// A change in the cost of the same work. Whatever shares a cause is one finding.
struct Finding {
  enum class Scope {
    declaration,  // With the helpers that came or went.
    module,
    spread,  // Several parts. `where` is the one edited module to blame, or else the hardest hit.
    benchmark,  // `where.declaration` is its name.
    imports,    // Loading them, in the module at `where` and downstream.
    linter,     // `where.declaration` is its name, and the rest its source if the project has it.
    path,       // The longest one. `where` has the import that did most.
  };
  Scope scope = Scope::declaration;
  Location where;
  Metric metric = Metric::heartbeats;
  double base = 0;
  double head = 0;
  double codeChange = 0;      // The part of `head - base` that new or removed code accounts for.
  std::vector<Cause> causes;  // Largest first. Empty if none is known.

  bool ofProofs = false;  // Whether each declaration that it concerns is a proof.
  std::string formerName;
  int helpers = 0;        // That only one side has.
  double limitShare = 0;  // The part of its `maxHeartbeats` that the declaration now uses.

  int affectedDeclarations = 0;
  int affectedModules = 0;
  std::vector<FindingPart> parts;  // The hardest hit, in order.
  double largestPartChange = 0;    // Relative, among the parts and metrics that matter alone.

  // If it was not edited itself: the edited modules that can have done it, unless they are many.
  std::vector<std::string> afterEditsTo;
  // If no culprit is known: the changed declarations that the traces could not tell apart.
  std::vector<std::string> candidates;
  bool isUnexplained = false;  // It was traced and not edited, and yet has no culprit.
  Inquiry inquiry;
  // Set where findings were split or joined by culprit, which must not move a gate.
  std::optional<double> sizeAsJudged;

  bool isWorse() const { return head > base; }
  double relativeChange() const { return benchwarmer::relativeChange(base, head); }
  // Null unless one other declaration is known to have done it.
  const Cause* culprit() const {
    return !causes.empty() && causes.front().blame != Blame::none ? &causes.front() : nullptr;
  }
  // What a gate weighs.
  double size() const {
    return std::max(sizeAsJudged.value_or(benchwarmer::relativeChange(base, head - codeChange)),
                    largestPartChange);
  }
  // Where a deep trace shows the cause. Empty if none would.
  std::string moduleToTrace() const {
    if (scope == Scope::spread && !parts.empty()) return parts.front().where.module;
    return scope == Scope::declaration || scope == Scope::module ? where.module : "";
  }
};

// No regression, but something that a reviewer should know before merging.
struct Notice {
  // In the order in which they are shown.
  enum class Kind {
    newSorry,
    dearDeclaration,  // `head` is its heartbeats.
    muchNewCode,      // `head` is its heartbeats, and `base` the project's.
    raisedLimit,      // `base` and `head` are the limits, of which 0 is none.
    nearLimit,        // `base` and `head` are the shares of the limit.
    unbuiltFile,      // Edited, but in no measured target. Only `where.path` is known.
  };
  Kind kind = Kind::newSorry;
  Location where;
  double base = 0;
  double head = 0;
  int others = 0;  // Further declarations whose limit was raised alike.
};

}  // namespace benchwarmer
