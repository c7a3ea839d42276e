#pragma once

#include <string>

#include "runner/project/project.hpp"

namespace benchwarmer {

// The project as it is at `commit`, in a checkout of our own that later calls with the same `slot`
// reuse. It borrows the repository's objects and, where they are the same, its dependencies.
Project checkOut(const Project& project, const std::string& commit, const std::string& slot);

}  // namespace benchwarmer
