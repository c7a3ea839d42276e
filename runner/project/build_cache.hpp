#pragma once

#include <string>
#include <string_view>

#include "runner/project/project.hpp"

// A project's build products and their measurements, as one file that can travel between machines.
namespace benchwarmer {

// Returns the file's SHA-256.
std::string saveBuildCache(const Project& project, const fs::path& file);

// A file that is missing, or that has none of the comma-separated digests if any are given, is
// passed over.
void restoreBuildCache(const Project& project, const fs::path& file, std::string_view digestList);

}  // namespace benchwarmer
