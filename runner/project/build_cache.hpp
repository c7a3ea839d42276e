#pragma once

#include <string>
#include <vector>

#include "runner/project/project.hpp"

// A project's build products and their measurements, as one file that can travel between machines.
namespace benchwarmer {

// Returns the file's SHA-256.
std::string saveBuildCache(const Project& project, const fs::path& file);

// A file that is missing, or that has none of the digests if any are given, is passed over.
void restoreBuildCache(const Project& project, const fs::path& file,
                       const std::vector<std::string>& digests);

}  // namespace benchwarmer
