#pragma once

#include <optional>
#include <string>

#include "bot/state/bot_state.hpp"

// Measuring the default branch's past commits. Any thread may call these.
namespace benchwarmer::bot {

inline constexpr size_t kMostBackfilledCommits = 100;

struct BackfillProgress {
  size_t done = 0;
  size_t commits = 0;
  std::string requester;
};

// Nothing unless one is under way.
std::optional<BackfillProgress> backfillProgress(const RepositoryScope& scope);

// Measures those of the last `count` commits that have no run, oldest first. Does nothing while
// another backfill is under way. Throws InputError if the repository cannot be measured.
void openBackfill(const RepositoryScope& scope, size_t count, const std::string& requester);

}  // namespace benchwarmer::bot
