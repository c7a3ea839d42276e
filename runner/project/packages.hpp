#pragma once

#include <vector>

#include "runner/project/project.hpp"

// The clones of a project's dependencies, which can take most of a disk. Two checkouts share one
// where Lake would build it alike. The user's own clones are never moved or removed.
namespace benchwarmer {

// Gives `copy`, a checkout of ours, what it can use of the clones of the project and of `donors`.
// Where there is no room for a second clone, one of ours changes hands. Throws if only the user's
// could make room.
void supplyPackages(const Project& project, const Project& copy, std::vector<Project> donors);

// Gives the project those that it lacks, from a checkout of ours, by the same rule.
void handPackagesOver(const Project& copy, const Project& project);

// False once one of them has changed hands.
bool holdsPackages(const Project& project);

}  // namespace benchwarmer
