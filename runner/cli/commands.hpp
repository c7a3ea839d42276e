#pragma once

#include "runner/cli/command_line.hpp"

// Each is defined in runner/cli/commands/<name>.cpp.
namespace benchwarmer {

void addRunCommand(CommandLine& program);
void addMergeCommand(CommandLine& program);
void addBackfillCommand(CommandLine& program);
void addReportCommand(CommandLine& program);
void addCompareCommand(CommandLine& program);
void addGraphCommand(CommandLine& program);
void addProfileCommand(CommandLine& program);
void addFilesCommand(CommandLine& program);
void addTraceCommand(CommandLine& program);
void addFixCommand(CommandLine& program);
void addSweepCommand(CommandLine& program);
void addListCommand(CommandLine& program);
void addShowCommand(CommandLine& program);
void addBaselineCommand(CommandLine& program);
void addTrendCommand(CommandLine& program);
void addEnvCommand(CommandLine& program);
void addCleanCommand(CommandLine& program);
void addWorkflowCommand(CommandLine& program);

}  // namespace benchwarmer
