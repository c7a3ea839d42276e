#include "analysis/fix/proofs/clues.hpp"

#include <algorithm>
#include <functional>
#include <map>

#include "analysis/support/text.hpp"

namespace benchwarmer::fix {
namespace {

// One call that serves every goal: the same tactic with all of their lemmas.
std::optional<TacticCall> joinSuggestions(const std::vector<TacticTrial>& trials) {
  std::optional<TacticCall> joined;
  for (const TacticTrial& trial : trials) {
    const std::optional<std::string> text = readSuggestion(trial.said);
    if (!text) return std::nullopt;
    const TacticCall call = readTacticCall(*text);
    if (!joined) joined = call;
    if (call.name != joined->name || call.rest != joined->rest) return std::nullopt;
    for (const std::string& lemma : call.lemmas) addOnce(joined->lemmas, lemma);
  }
  return joined;
}

struct LemmaTally {
  double tries = 0;
  bool isUsed = false;
  bool rewrites = false;
};

// From the lines "[thm] name ↦ 5" of `grind`, and "[simp] name ↦ 5 ❌️" of `simp`.
std::map<std::string, LemmaTally> tallyLemmas(const std::vector<TacticTrial>& trials) {
  std::map<std::string, LemmaTally> tallies;
  for (const TacticTrial& trial : trials) {
    const bool isOfGrind = trial.said.find("[grind]") != std::string::npos;
    for (const std::string_view line : splitLines(trial.said)) {
      std::vector<std::string_view> words = split(trim(line), ' ');
      if (words.size() < 4 || words[0] != (isOfGrind ? "[thm]" : "[simp]")) continue;
      consumePrefix(words[1], "@");
      const auto mention = trial.mentions.find(std::string(words[1]));
      if (mention == trial.mentions.end() || words[2] != "↦") continue;
      LemmaTally& tally = tallies[mention->first];
      tally.tries += parseNumber(words[3]).value_or(0);
      tally.isUsed |= isOfGrind ? mention->second.isUsed : line.find("❌") == std::string::npos;
      tally.rewrites = mention->second.rewrites;
    }
  }
  // A definition's equations are given or withheld by its own name.
  std::erase_if(tallies, [](const auto& entry) {
    return entry.first.find(".eq_") != std::string::npos &&
           (entry.first.ends_with(".eq_def") ||
            parseNumber(entry.first.substr(entry.first.rfind('_') + 1)));
  });
  return tallies;
}

}  // namespace

std::vector<std::string> probesFor(const TacticCall& step) {
  const std::string diagnosed =
      "set_option diagnostics true in set_option diagnostics.threshold 0 in " + step.text();
  TacticCall asking = step;
  if (!step.name.ends_with('?')) asking.name += '?';
  if (step.only) return {};
  if (step.name == "grind") return {diagnosed};
  if (step.name == "simp" || step.name == "simp_all") return {asking.text(), diagnosed};
  if (step.name == "simpa" || step.name == "dsimp" || step.name == "aesop" ||
      step.name == asking.name) {
    return {asking.text()};
  }
  return {};
}

void addClues(Clues& clues, const std::vector<TacticTrial>& trials,
              const std::set<std::string>& newDeclarations) {
  if (!clues.suggestion) clues.suggestion = joinSuggestions(trials);
  const std::map<std::string, LemmaTally> tallies = tallyLemmas(trials);
  if (tallies.empty()) return;
  for (const auto& [name, tally] : tallies) {
    if (tally.isUsed) {
      clues.neededLemmas.push_back(tally.rewrites ? "= " + name : name);
    } else {
      clues.idleLemmas.push_back(name);
    }
  }
  std::ranges::stable_sort(clues.idleLemmas, std::greater(),
                           [&](const std::string& name) { return tallies.at(name).tries; });
  for (const std::string& name : clues.idleLemmas) {
    const auto isIt = [&](const std::string& full) { return ("." + full).ends_with("." + name); };
    if (std::ranges::any_of(newDeclarations, isIt)) clues.culprits.push_back(name);
  }
}

}  // namespace benchwarmer::fix
