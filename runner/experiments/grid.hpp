#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "storage/local_history/records.hpp"

// A sweep's parameters. Bad ones throw InputError.
namespace benchwarmer {

inline constexpr size_t kMaxConfigurations = 10'000;

// Every combination, with the last parameter varying fastest. Each is `name=a,b`, `name=[a, b]`
// or, for values that hold commas, `name=["a,b", "c"]`.
std::vector<Configuration> expandGrid(const std::vector<std::string>& parameters);

// Replaces each `{name}` that the configuration has. Other braces, and values, stay as they are.
std::vector<std::string> fillPlaceholders(const std::vector<std::string>& command,
                                          const Configuration& configuration);

// The names in braces, whether or not they are parameters. A shell's `${NAME}` is among them.
std::vector<std::string> placeholdersIn(const std::vector<std::string>& command);

}  // namespace benchwarmer
