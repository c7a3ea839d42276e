#pragma once

#include <filesystem>
#include <string>
#include <string_view>

// Results are lower-case hex.
namespace benchwarmer {

std::string sha256(std::string_view bytes);
std::string sha256OfFile(const std::filesystem::path& path);
std::string randomToken(size_t bytes = 32);

}  // namespace benchwarmer
