#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace benchwarmer::fix {

// A tactic in the parts that `simp` and `grind` share: `name options only [lemmas] rest`.
struct TacticCall {
  std::string name;
  std::vector<std::string> options;  // "-order" or "(gen := 3)"
  bool only = false;
  std::vector<std::string> lemmas;
  std::string rest;    // "at h"
  std::string before;  // "simp <;>"

  std::string text() const;  // On one line.
};

TacticCall readTacticCall(std::string_view text);

// The first thing that Lean offers under "Try this", as one tactic on one line.
std::optional<std::string> readSuggestion(std::string_view said);

// Adds it unless the list has it.
void addOnce(std::vector<std::string>& list, const std::string& item);

}  // namespace benchwarmer::fix
