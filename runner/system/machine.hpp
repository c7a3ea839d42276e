#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/model/run.hpp"

namespace benchwarmer {

// `cores` counts the CPUs that this process may use.
Machine describeMachine();

std::vector<int> allowedCpus();

// The trimmed text of a file under /proc or /sys, which many machines lack or hide: else empty.
std::string readSystemFile(const std::filesystem::path& path);

// The entries of such a folder, sorted.
std::vector<std::filesystem::path> listSystemFolder(const std::filesystem::path& folder);

// The value on the first line of a file there that reads `key<separator>value`, or empty.
std::string readSystemField(const std::filesystem::path& path, std::string_view key,
                            char separator);

}  // namespace benchwarmer
