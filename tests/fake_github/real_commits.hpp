#pragma once

#include <filesystem>
#include <string>

#include "tests/fake_github/world.hpp"

// Commits of a real git repository, made known to the fake. These need the world's lock held.
namespace benchwarmer::fake {

// The commit and its ancestors, with all their files.
void importHistory(World& world, const std::filesystem::path& directory, const std::string& sha);

// The commit alone, as a child of `parent`, with the files that tell a Lake project.
void importTree(World& world, const std::filesystem::path& directory, const std::string& sha,
                const std::string& parent);

}  // namespace benchwarmer::fake
