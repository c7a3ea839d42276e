#pragma once

#include <filesystem>
#include <string>
#include <string_view>

// Results are lower-case hex.
namespace benchwarmer {

std::string sha256(std::string_view bytes);
std::string sha256OfFile(const std::filesystem::path& path);
std::string hmacSha256(std::string_view key, std::string_view bytes);
std::string randomToken(size_t bytes = 32);

// Takes a time that says nothing of where the two differ.
bool secretsEqual(std::string_view left, std::string_view right);

// For a static program, which cannot load the providers that the host's settings may ask for.
// Call it before any other function here.
void ignoreOpensslSettings();

}  // namespace benchwarmer
