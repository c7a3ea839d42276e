#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "runner/system/process.hpp"

namespace benchwarmer::testing {

// The path of a program that this build made.
std::string builtProgram(std::string_view name);

// Runs git with an identity and none of the user's settings. Returns its trimmed output.
std::string git(const std::filesystem::path& repository, std::vector<std::string> arguments);

// Commits all that the working tree holds, and returns the SHA.
std::string commitAll(const std::filesystem::path& repository, const std::string& message);

}  // namespace benchwarmer::testing
