#pragma once

#include <string>

#include "tests/fake_github/world.hpp"

// What git says of the difference between two commits. These need the world's lock held.
namespace benchwarmer::fake {

// By path: the hunks, from the first `@@` on.
Strings patchesBetween(const World& world, const std::string& base, const std::string& head);

// The `files` of a comparison.
Array changedFilesJson(const World& world, const std::string& base, const std::string& head);

}  // namespace benchwarmer::fake
