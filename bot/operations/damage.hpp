#pragma once

#include <filesystem>
#include <string>
#include <string_view>

// What the server does about damaged files, and what it tells the operator to do.
namespace benchwarmer {

inline constexpr const char* kBrokenArchiveRemedy =
    "Restore the archive and its note from a backup, or delete both and measure the commit again. "
    "Then run `benchwarmer-server reindex`.";

std::string_view remedyFor(const std::filesystem::path& database);

// Each open database that has shown damage, with its remedy. Empty if none has. It names no path.
std::string describeDamage();

// For a database that is not open. A damaged one gets `.damaged` added to its name.
void setAsideIfDamaged(const std::filesystem::path& database);

}  // namespace benchwarmer
