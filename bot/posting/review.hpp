#pragma once

#include <string>

#include "bot/posting/answer.hpp"
#include "bot/state/bot_state.hpp"

// The answer to `!bench fix`. The edits come from a job that ran the pull request's code, so none
// is shown until it has been checked against what GitHub holds.
namespace benchwarmer::bot {

// Throws InputError, naming the cause, unless every edit replaces lines that the head really has,
// in a Lean file that the pull request changes.
Answer composeFixes(const RepositoryScope& scope, const Request& request);

// Posts the request's one review, unless it has one. If GitHub refuses the suggestions, the review
// holds every edit as a patch instead.
void postReview(const RepositoryScope& scope, const Request& request, const Answer& answer);

}  // namespace benchwarmer::bot
