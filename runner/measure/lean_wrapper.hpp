#pragma once

#include <string>
#include <vector>

#include "runner/project/workspace.hpp"

// Lake can be told to run another `lean`. We give it this program, under that name.
namespace benchwarmer {

// A Lake command whose calls of `lean` come to the wrapper. It measures the project's own modules.
// With a `captureFolder` it also saves there the call that `lake lean` makes.
Command wrappedLakeCommand(const Workspace& workspace, std::vector<std::string> arguments,
                           const fs::path& captureFolder = {});

int runLeanWrapper(int argc, char** argv);

}  // namespace benchwarmer
