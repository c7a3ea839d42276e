#pragma once

#include "runner/cli/command_line.hpp"

// Each is defined in runner/cli/commands/<name>.cpp.
namespace benchwarmer {}  // namespace benchwarmer
