#include "analysis/fix/proofs/proof_search.hpp"

#include <algorithm>
#include <map>
#include <utility>

namespace benchwarmer::fix {
namespace {

constexpr int kLastRound = 4;

}  // namespace

std::vector<const Declaration*> dearProofsOf(const Module& module) {
  std::vector<const Declaration*> proofs;
  for (const Declaration& declaration : module.declarations) {
    if (declaration.kind == DeclarationKind::proof && declaration.line > 0 &&
        declaration.heartbeats.value_or(0) >= 2 * kLeastHeartbeats) {
      proofs.push_back(&declaration);
    }
  }
  return proofs;
}

ProofSearch::ProofSearch(const Module& module, const SourceText& source,
                         std::vector<const Declaration*> proofs,
                         const std::set<std::string>& newDeclarations)
    : module_(module),
      source_(source),
      proofs_(std::move(proofs)),
      newDeclarations_(newDeclarations) {}

std::optional<TrialPlan> ProofSearch::nextPlan() {
  while (++round_ <= kLastRound) {
    std::set<const Declaration*> watched;
    if (round_ == 0) watched.insert(proofs_.begin(), proofs_.end());
    std::map<StepRange, PlannedStep> steps;
    for (const StepRange step : closingSteps_) steps[step] = {step, true};
    for (StepSearch& search : searches_) {
      PlannedStep& step = steps[search.range()];
      step.range = search.range();
      step.tactics = search.plan(round_);
      if (!step.tactics.empty()) watched.insert(proofAt(step.range));
    }
    if (watched.empty()) continue;
    TrialPlan plan;
    for (const Declaration* proof : watched) {
      plan.watchedLines.emplace_back(proof->line, proof->endLine);
    }
    for (auto& [range, step] : steps) plan.steps.push_back(std::move(step));
    return plan;
  }
  return std::nullopt;
}

void ProofSearch::learn(const TrialLog& log) {
  if (round_ == 0) {
    observed_ = log;
    return findSteps();
  }
  for (StepSearch& search : searches_) {
    const auto trials = log.find(search.range());
    if (trials != log.end()) search.learn(trials->second, newDeclarations_);
  }
}

void ProofSearch::findSteps() {
  for (auto step = observed_.begin(); step != observed_.end(); ++step) {
    const StepRange range = step->first;
    // Steps are in order of their starts, and then of their stops.
    const auto next = std::next(step);
    const bool holdsOthers =
        (step != observed_.begin() && std::prev(step)->first.start == range.start) ||
        (next != observed_.end() && next->first.start > range.start &&
         next->first.start < range.stop && next->first.stop <= range.stop);
    if (holdsOthers || range.stop > source_.text().size() || proofAt(range) == nullptr) continue;
    const std::vector<TacticTrial>& runs = step->second[""];
    const std::string_view text = source_.between(range.start, range.stop);
    double cost = 0;
    for (const TacticTrial& run : runs) cost += run.heartbeats.value_or(0);
    // A cheap step such as `exact h` may be what fills in a later goal's holes.
    if (closesItsGoal(runs) && cost >= kLeastHeartbeats / 4) closingSteps_.push_back(range);
    const bool alwaysWorks = std::ranges::all_of(
        runs, [](const TacticTrial& run) { return run.heartbeats.has_value(); });
    const bool hasComment = text.find("--") != text.npos || text.find("/-") != text.npos;
    if (cost >= kLeastHeartbeats && alwaysWorks && !hasComment) {
      searches_.emplace_back(source_, range, runs);
    }
  }
}

const Declaration* ProofSearch::proofAt(StepRange step) const {
  const int line = source_.lineAt(step.start);
  const auto found = std::ranges::find_if(proofs_, [&](const Declaration* proof) {
    return proof->line <= line && line <= proof->endLine;
  });
  return found == proofs_.end() ? nullptr : *found;
}

std::optional<StepRange> ProofSearch::parentOf(StepRange step) const {
  std::optional<StepRange> parent;
  for (const auto& [range, trials] : observed_) {
    if (range.start >= step.start) break;
    if (range.stop == step.stop) parent = range;
  }
  return parent && observed_.at(*parent).at("").size() == 1 ? parent : std::nullopt;
}

std::vector<Proposal> ProofSearch::proposals() const {
  std::vector<Proposal> proposals;
  for (const StepSearch& search : searches_) {
    for (StepRemedy& remedy : search.remedies(parentOf(search.range()))) {
      proposals.push_back(proposalFor(std::move(remedy.edit), module_, *proofAt(search.range())));
      proposals.back().expectedHeartbeats = remedy.savedHeartbeats;
    }
  }
  return proposals;
}

}  // namespace benchwarmer::fix
