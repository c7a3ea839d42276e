#pragma once

#include "runner/cli/command_line.hpp"

// Each is defined in runner/cli/commands/<name>.cpp.
namespace benchwarmer {

void addRunCommand(CommandLine& program);
void addReportCommand(CommandLine& program);
void addGraphCommand(CommandLine& program);
void addTraceCommand(CommandLine& program);

}  // namespace benchwarmer
