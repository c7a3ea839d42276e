#pragma once

#include <string>

#include "bot/state/bot_state.hpp"

namespace benchwarmer::bot {

// The hidden line that begins what the bot posts for a request.
std::string markerOf(const std::string& origin);

// Whether the bot itself wrote this comment or issue. Anyone can copy a marker.
bool isOwnPost(const RepositoryScope& scope, json::View post);

// Makes the request's one comment read so, whether it has none yet, or one, or two after a write
// that went unanswered. Of the reports on the pull request, only the newest is left unfolded.
void postComment(const RepositoryScope& scope, const Request& request, const std::string& markdown);

void removeComment(const RepositoryScope& scope, const Request& request);

void reactToCommand(const RepositoryScope& scope, const Request& request);

}  // namespace benchwarmer::bot
