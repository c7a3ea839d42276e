#include <cstdio>
#include <exception>

#include "runner/cli/commands.hpp"
#include "runner/measure/lean_wrapper.hpp"
#include "storage/system/digest.hpp"

int main(int argc, char** argv) try {
  using namespace benchwarmer;
  ignoreOpensslSettings();
  if (isWrapperName(argv[0])) return runWrapper({argv, argv + argc});
  CommandLine program;
  addRunCommand(program);
  addMergeCommand(program);
  addBackfillCommand(program);
  addReportCommand(program);
  addCompareCommand(program);
  addGraphCommand(program);
  addProfileCommand(program);
  addFilesCommand(program);
  addTraceCommand(program);
  addFixCommand(program);
  addSweepCommand(program);
  addListCommand(program);
  addShowCommand(program);
  addBaselineCommand(program);
  addTrendCommand(program);
  addEnvCommand(program);
  addCleanCommand(program);
  addWorkflowCommand(program);
  return program.run({argv + 1, argv + argc});
} catch (const std::exception& error) {
  std::fprintf(stderr, "benchwarmer: %s\n", error.what());
  return benchwarmer::kExitFailed;
}
