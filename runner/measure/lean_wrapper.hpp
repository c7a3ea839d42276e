#pragma once

#include <string>
#include <vector>

#include "runner/project/workspace.hpp"

// Lake can be told to run another `lean` and another C compiler. We give it this program, under
// their names.
namespace benchwarmer {

// A Lake command whose calls of those come to the wrapper. It measures the project's own work.
// With a `captureFolder` it also saves there the call that `lake lean` makes.
Command wrappedLakeCommand(const Workspace& workspace, std::vector<std::string> arguments,
                           const fs::path& captureFolder = {});

bool isWrapperName(const fs::path& program);
int runWrapper(const std::vector<std::string>& arguments);

}  // namespace benchwarmer
