#pragma once

#include <string>
#include <vector>

#include "storage/system/files.hpp"

namespace benchwarmer::testing {

// Classic archives of any size.

// About a megabyte each, of nested nodes with terms that run over several lines.
std::vector<std::string> inventedProfiles();

std::vector<std::string> profilesIn(const fs::path& archive);

// Each profile is compressed once, as a gzip member of its own, and then repeated.
std::string classicArchive(const std::vector<std::string>& profiles, size_t expandedBytes);

}  // namespace benchwarmer::testing
