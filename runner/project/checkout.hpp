#pragma once

#include <string>

#include "runner/project/project.hpp"

namespace benchwarmer {

// The project as it is at `commit`, with its submodules and LFS files, in a checkout of our own
// that later calls with the same `slot` reuse. It borrows the objects of the user's repository.
Project checkOut(const Project& project, const std::string& commit, const std::string& slot);

// Where that checkout is, or will be.
Project placeOfCheckout(const Project& project, const std::string& slot);

// A local dependency outside the repository is not in a copy of it, so the two share it.
void linkOutsidePackages(const Project& project, const Project& copy, const fs::path& slotFolder);

}  // namespace benchwarmer
