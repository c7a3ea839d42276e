#pragma once

#include <string>

#include "bot/state/bot_state.hpp"

namespace benchwarmer::bot {

inline constexpr const char* kWeeklyOriginPrefix = "weekly-";

// Opens the request's issue unless it has one. If it is a report, closes the earlier ones.
void postWeeklyIssue(const RepositoryScope& scope, const Request& request,
                     const std::string& markdown);

}  // namespace benchwarmer::bot
