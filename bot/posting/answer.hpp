#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/report/document.hpp"
#include "bot/posting/annotations.hpp"
#include "bot/state/bot_state.hpp"

namespace benchwarmer::bot {

// A review comment that GitHub can commit, in place of the lines that it is on.
struct Suggestion {
  std::string path;
  int line = 0;
  int lastLine = 0;
  std::string markdown;
};

struct Review {
  std::vector<Suggestion> suggestions;
  std::string withoutSuggestions;  // The answer's markdown, in case GitHub refuses them.
};

// A request's outcome, ready to be posted.
struct Answer {
  std::string title;  // Plain text.
  std::string markdown;
  std::string conclusion = "neutral";  // Of its check.
  std::string detailsUrl;
  std::vector<Annotation> annotations;
  std::optional<Review> review;  // If set, the answer is posted as a review and not as a comment.
};

std::string plainTitleOf(const report::Document& document);

// Throws InputError if a run that it needs is gone or damaged.
Answer composeAnswer(const RepositoryScope& scope, const Request& request);

}  // namespace benchwarmer::bot
