#pragma once

#include <string>
#include <vector>

#include "bot/requests/project.hpp"
#include "bot/state/bot_state.hpp"

// Commits of the default branch, measured as trusted by one job at a time, so that each can build
// on the cache of the last. Nothing is posted about them.
namespace benchwarmer::bot {

// Begins the origin of a sequence that looks for the commit that made a change.
inline constexpr const char* kBisectionOriginPrefix = "bisect-";
// Begins the origin of the check that such a search gives the commit that it finds.
inline constexpr const char* kFoundOriginPrefix = "found-";

struct SequenceStep {
  std::string sha;
  std::string base;  // If not empty, the job starts from its cache, and is compared with it.
};

// `request` needs only an origin, and the requester if a person asked. Its head and base become
// those of the last step. Any thread may call this, and it does nothing for a known origin.
void openSequence(const RepositoryScope& scope, Request request, const ProjectSettings& project,
                  const std::vector<SequenceStep>& steps);

// Starts the next step whose commit has no trusted run, or else decides the outcome. A step that
// gives no run is passed over, but one that was cancelled or could not start ends the sequence.
void advanceSequence(const RepositoryScope& scope, Request& request);

}  // namespace benchwarmer::bot
