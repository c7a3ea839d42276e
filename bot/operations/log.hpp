#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>

// One JSON object a line, on stderr. Never pass a secret.
namespace benchwarmer {

using LogFields = std::initializer_list<std::pair<std::string_view, std::string_view>>;

void logInfo(std::string_view message, LogFields fields = {});
void logWarning(std::string_view message, LogFields fields = {});
void logError(std::string_view message, LogFields fields = {});

}  // namespace benchwarmer
