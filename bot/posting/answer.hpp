#pragma once

#include <string>
#include <vector>

#include "bot/posting/annotations.hpp"
#include "bot/state/bot_state.hpp"

namespace benchwarmer::bot {

// A request's outcome, ready to be posted.
struct Answer {
  std::string title;  // Plain text.
  std::string markdown;
  std::string conclusion = "neutral";  // Of its check.
  std::string detailsUrl;
  std::vector<Annotation> annotations;
};

// Throws InputError if a run that it needs is gone or damaged.
Answer composeAnswer(const RepositoryScope& scope, const Request& request);

}  // namespace benchwarmer::bot
