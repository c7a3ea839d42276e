#include "analysis/comparison/culprits.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>

#include "analysis/comparison/count_changes.hpp"

namespace benchwarmer {
namespace {

constexpr size_t kMostTrials = 6;
constexpr double kTellingGrowth = 20;  // In a count.

struct Candidate {
  const ChangedDeclaration* changed = nullptr;  // Null if it came with a bump or an import.
  std::optional<CountChange> counts;            // Nothing for a macro.
  std::optional<double> saving;                 // In a trial, as a share of the declaration.

  bool canBeSwitchedOff() const {
    return counts && counts->head.count > 0 &&
           (isLemmaRole(counts->head.role) || counts->head.role == ConstantRole::instance);
  }
};

// An old theorem that Lean uses on both sides has had its proof edited, which users never see.
bool canHaveDoneIt(const ChangedDeclaration& changed, const CountChange& counts) {
  const Declaration& declaration = changed.latest();
  const bool cameOrWent = counts.baseCount == 0 || counts.head.count == 0;
  if (declaration.kind == DeclarationKind::command) return counts.growth() != 0;
  if (declaration.kind != DeclarationKind::proof) return true;
  if (counts.head.count == 0) {
    return counts.head.role != ConstantRole::simpLemma || counts.baseApplied > 0;
  }
  // Its `grind` pattern is part of its text, though.
  return cameOrWent || changed.base == nullptr ||
         changed.base->statement != declaration.statement ||
         (counts.head.role == ConstantRole::grindLemma && counts.growth() > counts.baseCount);
}

// Whether the module is of a package that the change moved to another revision.
bool wasBumped(const PairedRuns& runs, std::string_view module) {
  if (module.empty() || findModule(runs.head, module) != nullptr) return false;
  const std::string_view root = module.substr(0, module.find('.'));
  const bool isOfLean = root == "Init" || root == "Std" || root == "Lean";
  return isOfLean ? runs.base.toolchain != runs.head.toolchain
                  : runs.base.dependencies != runs.head.dependencies;
}

class Investigation {
 public:
  Investigation(const PairedRuns& runs, const EditIndex& edits, const TracedWork& traced,
                const Victim& victim, Finding& finding)
      : runs_(runs),
        edits_(edits),
        trace_(*traced.trace),
        victim_(victim),
        finding_(finding),
        changes_(countChangesIn(traced)) {}

  void conclude() {
    gatherChangedDeclarations();
    gatherUpstreamConstants();
    if (finding_.culprit() != nullptr) return addCountsToSoleChange();
    if (candidates_.empty() && victim_.isUntouched) gatherUncountedRules();
    readTrials();
    if (const Candidate* proved = provedByTrial()) return blame(*proved, Blame::trial);
    std::erase_if(candidates_, [&](const Candidate& candidate) {
      return candidate.saving && *candidate.saving < victim_.riseShare * kClearingSaving;
    });
    if (countsDecide()) return blame(candidates_.front(), Blame::counts);
    leaveOpen();
  }

 private:
  // Shares of the rise.
  static constexpr double kProvingSaving = 0.5;
  static constexpr double kClearingSaving = 0.1;

  const EditSet& reachingEdits() const { return runs_.editsReaching(victim_.pair); }

  void gatherChangedDeclarations() {
    std::set<const Declaration*> own;
    for (const Work* work : victim_.works) {
      if (work == nullptr) continue;
      own.insert(work->head);
      own.insert(work->headHelpers.begin(), work->headHelpers.end());
    }
    std::map<const ChangedDeclaration*, size_t> places;
    for (const CountChange& counts : changes_) {
      const ChangedDeclaration* changed = edits_.behindConstant(counts.head);
      if (changed == nullptr || own.contains(changed->head)) continue;
      seen_.insert(changed);
      if (!canHaveDoneIt(*changed, counts)) continue;
      const Candidate candidate{changed, counts};
      const auto [place, isNew] = places.try_emplace(changed, candidates_.size());
      // One `attribute` command may name several lemmas, which are tried apart like any others.
      const Candidate* known = isNew ? nullptr : &candidates_[place->second];
      if (known != nullptr && candidate.canBeSwitchedOff() && !known->canBeSwitchedOff()) {
        candidates_[place->second] = candidate;
      } else if (isNew || (candidate.canBeSwitchedOff() &&
                           changed->latest().kind == DeclarationKind::command)) {
        candidates_.push_back(candidate);
      }
    }
    // These cannot be switched off, and an edited proof is cleared only by a trial.
    if (!victim_.isUntouched) return;
    for (const ChangedDeclaration* changed : edits_.behindStep(finding_.causes.front())) {
      const bool reaches = (runs_.ownEditOf(*changed->pair) & reachingEdits()).any();
      if (reaches && !own.contains(changed->head) && seen_.insert(changed).second) {
        candidates_.push_back({changed});
      }
    }
  }

  // Nothing tells which of them a bump or a new import changed, so only a trial can blame one.
  void gatherUpstreamConstants() {
    for (const CountChange& counts : changes_) {
      const Candidate candidate{nullptr, counts};
      const bool cameAlong = wasBumped(runs_, counts.head.module) ||
                             (counts.baseCount == 0 && edits_.isNewlyImported(counts.head.module));
      if (cameAlong && candidate.canBeSwitchedOff() && counts.growth() > counts.baseCount &&
          edits_.behindConstant(counts.head) == nullptr) {
        candidates_.push_back(candidate);
      }
    }
  }

  // Lean reports no counts from a `simp` that fails, or that another tactic calls, nor for a
  // simproc that never applies.
  void gatherUncountedRules() {
    for (const auto& [name, rule] : edits_.possibleSimpRulesAmong(reachingEdits(), kMostTrials)) {
      uncounted_.push_back({rule, CountChange{{ConstantRole::simpLemma, std::string(name)}}});
    }
  }

  void readTrials() {
    for (const Trial& trial : trace_.trials) {
      if (victim_.hardest == nullptr || trial.declaration != victim_.hardest->head->name) continue;
      for (auto* list : {&candidates_, &uncounted_}) {
        for (Candidate& candidate : *list) {
          if (!candidate.counts || candidate.counts->head.name != trial.constant) continue;
          candidate.saving = 1 - trial.heartbeatsWithout / std::max(trial.heartbeatsWith, 1.0);
        }
      }
    }
  }

  // Switching off a lemma that the culprit sets off helps too, but less than the culprit does.
  const Candidate* provedByTrial() const {
    constexpr double kTie = 0.01;
    std::vector<const Candidate*> ranked;
    for (const auto* list : {&candidates_, &uncounted_}) {
      for (const Candidate& candidate : *list) {
        if (candidate.saving >= victim_.riseShare * kProvingSaving) ranked.push_back(&candidate);
      }
    }
    std::ranges::sort(ranked, std::greater(), &Candidate::saving);
    // Of what is left, since two trials that each save nearly all differ little in what they save.
    const auto leftBy = [&](size_t rank) { return 1 - ranked[rank]->saving.value_or(0); };
    if (ranked.empty() || (ranked.size() > 1 && leftBy(1) < leftBy(0) * (1 + kTie))) return nullptr;
    return ranked.front();
  }

  bool countsDecide() const {
    if (!victim_.isUntouched || candidates_.size() != 1) return false;
    const Candidate& only = candidates_.front();
    if (only.changed == nullptr) return false;
    double growth = 0;
    double growthInItsRole = 0;
    for (const CountChange& counts : changes_) {
      growth += std::max(counts.growth(), 0.0);
      if (only.counts && counts.head.role == only.counts->head.role) {
        growthInItsRole += std::max(counts.growth(), 0.0);
      }
    }
    if (!only.counts) return !edits_.mayActUnseen(reachingEdits(), seen_);
    // A lemma that is cheap to try can lead the counts while a macro does the harm.
    const bool leads = !only.canBeSwitchedOff() &&
                       only.counts->growth() >= std::max(kTellingGrowth, growthInItsRole / 10);
    return leads || (growth >= kTellingGrowth && !edits_.mayActUnseen(reachingEdits(), seen_));
  }

  static void addCounts(Cause& cause, const CountChange& counts) {
    cause.counts = counts.head;
    cause.baseCount = counts.baseCount;
  }

  void nameUnchanged(Cause& cause, const CountChange& counts) const {
    cause.constant = counts.head.name;
    cause.range = rangeOfConstant(runs_.head, counts.head);
    addCounts(cause, counts);
  }

  void addCountsToSoleChange() {
    for (const Candidate& candidate : candidates_) {
      if (candidate.changed != nullptr && candidate.counts) {
        return blame(candidate, Blame::onlyChange);
      }
    }
  }

  void blame(const Candidate& candidate, Blame how) {
    Cause& cause = finding_.causes.front();
    if (candidate.counts) nameUnchanged(cause, *candidate.counts);
    if (candidate.changed != nullptr) {
      const Cause edited = causeOf(*candidate.changed);
      const bool isCommand = candidate.changed->latest().kind == DeclarationKind::command;
      const bool givesAttribute =
          isCommand && cause.counts && (cause.counts->count > 0 || cause.baseCount > 0);
      if (!isCommand || !candidate.counts) cause.constant = edited.constant;
      cause.range = edited.range;
      cause.edit = givesAttribute ? ConstantEdit::edited : edited.edit;
    }
    if (cause.counts && cause.counts->count == 0 && cause.baseCount == 0) cause.counts.reset();
    cause.blame = how;
    cause.trialSaving = candidate.saving.value_or(0);
  }

  void leaveOpen() {
    Cause& cause = finding_.causes.front();
    if (const CountChange* grown = constantThatGrew(changes_, cause.activity, runs_.head)) {
      nameUnchanged(cause, *grown);
    }
    finding_.isUnexplained = victim_.isUntouched;
    for (const Candidate& candidate : candidates_) {
      if (!victim_.isUntouched || candidate.changed == nullptr) continue;
      const std::string& name = candidate.changed->latest().name;
      if (finding_.candidates.size() < kMostTrials &&
          std::ranges::count(finding_.candidates, name) == 0) {
        finding_.candidates.push_back(name);
      }
    }
    if (victim_.hardest != nullptr) planTrials();
  }

  void planTrials() {
    // The project's own come first, and then those that Lean tries in vain.
    std::ranges::stable_sort(candidates_, std::greater(), [](const Candidate& candidate) {
      return std::pair(candidate.changed != nullptr,
                       candidate.counts && candidate.counts->head.applied == 0);
    });
    Inquiry& inquiry = finding_.inquiry;
    inquiry.declaration = victim_.hardest->head->name;
    for (const Candidate& candidate : candidates_) {
      // An edited proof is most likely its own cause.
      if (candidate.counts && candidate.canBeSwitchedOff() && inquiry.toTry.size() < kMostTrials &&
          (victim_.isUntouched || candidate.counts->growth() >= kTellingGrowth)) {
        inquiry.toTry.push_back(candidate.counts->head);
      }
    }
    for (const Candidate& candidate : uncounted_) {
      if (candidate.counts) inquiry.toTry.push_back(candidate.counts->head);
    }
  }

  const PairedRuns& runs_;
  const EditIndex& edits_;
  const DeepTrace& trace_;
  const Victim& victim_;
  Finding& finding_;
  std::vector<CountChange> changes_;
  std::vector<Candidate> candidates_;
  std::vector<Candidate> uncounted_;
  std::set<const ChangedDeclaration*> seen_;
};

}  // namespace

void findCulprit(const PairedRuns& runs, const EditIndex& edits, const TracedWork& traced,
                 const Victim& victim, Finding& finding) {
  if (traced.trace == nullptr || traced.trace->depth != TraceDepth::steps) return;
  if (!finding.causes.empty()) Investigation(runs, edits, traced, victim, finding).conclude();
}

}  // namespace benchwarmer
