#pragma once

#include <string>
#include <vector>

#include "analysis/comparison/comparison.hpp"
#include "bot/state/context.hpp"

namespace benchwarmer::bot {

// A request's outcome, ready to be posted.
struct Answer {
  std::string title;
  std::string markdown;
  std::string conclusion = "neutral";  // Of its check.
  std::string detailsUrl;
  std::vector<Finding> regressions;
};

// Throws InputError if a run that it needs is gone or damaged.
Answer composeAnswer(const Session& session, const Request& request);

}  // namespace benchwarmer::bot
