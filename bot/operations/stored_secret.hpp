#pragma once

#include <filesystem>
#include <string>

namespace benchwarmer {

// The secret in `file`. The first call makes a random one, readable by the owner alone.
std::string storedSecret(const std::filesystem::path& file);

}  // namespace benchwarmer
