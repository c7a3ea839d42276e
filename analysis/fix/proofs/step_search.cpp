#include "analysis/fix/proofs/step_search.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <numeric>
#include <utility>

#include "analysis/fix/proofs/layout.hpp"

namespace benchwarmer::fix {
namespace {

constexpr double kUseless = std::numeric_limits<double>::infinity();
constexpr double kHeartbeatsPerCharacter = 1;
// About the least saving that is kept, once the profiler has added its own.
constexpr double kLeastStepSaving = 60;
constexpr double kLeastStepShare = 0.1;
constexpr size_t kMostBullets = 4;

double sumOf(const std::vector<double>& costs) {
  return costs.empty() ? kUseless : std::reduce(costs.begin(), costs.end());
}

}  // namespace

bool closesItsGoal(const std::vector<TacticTrial>& runs) {
  return std::ranges::all_of(runs, [](const TacticTrial& run) {
    return run.heartbeats && run.closedGoals == 1 && run.newGoals.empty();
  });
}

StepSearch::StepSearch(const SourceText& source, StepRange range, std::vector<TacticTrial> own)
    : source_(&source), range_(range), own_(std::move(own)) {
  Candidate step{readTacticCall(source.between(range.start, range.stop))};
  for (const TacticTrial& run : own_) step.costs.push_back(run.heartbeats.value_or(0));
  moves_ = movesFor(step.call, closesItsGoal(own_));
  candidates_.push_back(std::move(step));
}

std::map<std::string, double> StepSearch::plan(int round) {
  constexpr double kRoomForProbes = 4;
  constexpr double kRoomForCandidates = 1.1;
  const double dearest = std::max(std::ranges::max(candidates_[0].costs), 1.0);
  std::map<std::string, double> tactics;
  if (round == 1) {
    for (const std::string& probe : probesFor(candidates_[0].call)) {
      tactics[probe] = kRoomForProbes * dearest;
    }
  }
  const Candidate parent = best();
  for (size_t move = 0; move < moves_.size(); ++move) {
    const bool isDue = round == moves_[move].firstRound ||
                       (hasHelped(move) && std::ranges::count(parent.moves, move) == 0);
    std::optional<TacticCall> call = isDue ? moves_[move].apply(parent.call, clues_) : std::nullopt;
    if (!call) continue;
    const std::string text = call->text();
    const auto isSame = [&](const Candidate& old) { return old.call.text() == text; };
    if (std::ranges::any_of(candidates_, isSame) || !placeTactic(*source_, range_, text)) continue;
    Candidate next{*std::move(call), {}, sumOf(parent.costs)};
    if (next.call.name == parent.call.name) next.moves = parent.moves;
    next.moves.push_back(move);
    if (lengthPenalty(next) + kLeastStepSaving > sumOf(candidates_[0].costs)) continue;
    candidates_.push_back(std::move(next));
    tactics[text] = kRoomForCandidates * dearest;
  }
  return tactics;
}

void StepSearch::learn(const std::map<std::string, std::vector<TacticTrial>>& trials,
                       const std::set<std::string>& newDeclarations) {
  const auto trialsOf = [&](const std::string& text) {
    const auto found = trials.find(text);
    return found != trials.end() && found->second.size() == own_.size() ? &found->second : nullptr;
  };
  for (const std::string& probe : probesFor(candidates_[0].call)) {
    if (const auto* runs = trialsOf(probe)) addClues(clues_, *runs, newDeclarations);
  }
  for (Candidate& candidate : candidates_) {
    const auto* runs = candidate.costs.empty() ? trialsOf(candidate.call.text()) : nullptr;
    for (size_t goal = 0; runs != nullptr && goal < own_.size(); ++goal) {
      candidate.costs.push_back(costOn(goal, (*runs)[goal]));
    }
  }
}

double StepSearch::costOn(size_t goal, const TacticTrial& trial) const {
  const TacticTrial& own = own_[goal];
  // Heartbeats are blind to some work, such as arithmetic on large numbers.
  const bool isSlow = trial.seconds > 3 * own.seconds + 2;
  const bool isAlike = trial.closedGoals == own.closedGoals && trial.newGoals == own.newGoals;
  return isAlike && !isSlow ? trial.heartbeats.value_or(kUseless) : kUseless;
}

double StepSearch::lengthPenalty(const Candidate& candidate) const {
  const auto added = std::ssize(candidate.call.text()) - std::ssize(candidates_[0].call.text());
  return kHeartbeatsPerCharacter * std::max(static_cast<double>(added), 0.0);
}

const StepSearch::Candidate& StepSearch::best(std::optional<size_t> goal) const {
  return *std::ranges::min_element(candidates_, {}, [&](const Candidate& candidate) {
    const bool isOfOne = goal && !candidate.costs.empty();
    return (isOfOne ? candidate.costs[*goal] : sumOf(candidate.costs)) + lengthPenalty(candidate);
  });
}

bool StepSearch::hasHelped(size_t move) const {
  constexpr double kClearlyLess = 0.96;
  return std::ranges::any_of(candidates_, [&](const Candidate& candidate) {
    return !candidate.moves.empty() && candidate.moves.back() == move &&
           sumOf(candidate.costs) < kClearlyLess * candidate.parentCost;
  });
}

std::string StepSearch::explain(const Candidate& candidate) const {
  const std::string& former = candidates_[0].call.name;
  const std::string& name = candidate.call.name;
  if (name != former) {
    return fmt::format("{} is cheaper here than `{}`.",
                       name.empty() ? "The script that Lean suggests" : "`" + name + "`", former);
  }
  std::vector<std::string> phrases;
  for (const size_t move : candidate.moves) addOnce(phrases, moves_[move].phrase);
  std::erase(phrases, "");
  std::string how;
  for (const std::string& phrase : phrases) {
    how += (how.empty() ? " " : &phrase == &phrases.back() ? " and " : ", ") + phrase;
  }
  return fmt::format("`{}` is cheaper here{}.", name, how);
}

std::optional<StepRemedy> StepSearch::remedyByCases(StepRange parent) const {
  if (own_.size() < 2 || own_.size() > kMostBullets || !closesItsGoal(own_)) return std::nullopt;
  const Candidate& forAll = best();
  std::vector<std::string> tactics;
  double cost = 0;
  double penalty = kLeastStepSaving;
  for (size_t goal = 0; goal < own_.size(); ++goal) {
    const Candidate& chosen = best(goal);
    tactics.push_back(chosen.call.text());
    cost += chosen.costs[goal];
    penalty += lengthPenalty(chosen);
  }
  if (cost + penalty >= sumOf(forAll.costs) + lengthPenalty(forAll)) return std::nullopt;
  std::optional<Edit> edit = placeCases(*source_, parent, range_, tactics);
  if (!edit) return std::nullopt;
  edit->reason = fmt::format("A tactic for each case is cheaper here than `{}` for all.",
                             candidates_[0].call.name);
  return StepRemedy{*std::move(edit), sumOf(candidates_[0].costs) - cost};
}

std::vector<StepRemedy> StepSearch::remedies(std::optional<StepRange> parent) const {
  const double present = sumOf(candidates_[0].costs);
  std::vector<StepRemedy> found;
  if (auto byCases = parent ? remedyByCases(*parent) : std::nullopt) found.push_back(*byCases);
  std::vector<const Candidate*> chosen{&best()};
  // Another tactic may rest on axioms that the theorem has done without.
  const Candidate& alike = *std::ranges::min_element(candidates_, {}, [&](const Candidate& one) {
    const bool isAlike = one.call.name == candidates_[0].call.name;
    return isAlike ? sumOf(one.costs) + lengthPenalty(one) : kUseless;
  });
  if (&alike != chosen[0]) chosen.push_back(&alike);
  for (const Candidate* candidate : chosen) {
    std::optional<Edit> edit = placeTactic(*source_, range_, candidate->call.text());
    if (!edit) continue;
    edit->reason = explain(*candidate);
    found.push_back({*std::move(edit), present - sumOf(candidate->costs)});
  }
  const double least = std::max(kLeastStepSaving, kLeastStepShare * present);
  std::erase_if(found, [&](const StepRemedy& one) { return one.savedHeartbeats < least; });
  // They are ranked by their savings, so a later one must not seem to save more.
  for (size_t i = 1; i < found.size(); ++i) {
    found[i].savedHeartbeats = std::min(found[i].savedHeartbeats, found[i - 1].savedHeartbeats);
  }
  return found;
}

}  // namespace benchwarmer::fix
