#include "runner/cli/commands.hpp"
#include "runner/cli/run_reference.hpp"
#include "runner/cli/views/project_runs.hpp"

namespace benchwarmer {

void addReportCommand(CommandLine& program) {
  struct Options {
    std::string run;
    ProjectOptions project;
    int rows = 20;
  };
  auto options = std::make_shared<Options>();
  program
      .command("report", "Show one run of a project", {"report run.tar.gz", "report main --json"})
      .argument("RUN", options->run, kRunReferenceHelp)
      .project(options->project)
      .option("--limit N", options->rows, "Rows in each table", 1)
      .action([options](const GlobalOptions& global) {
        const Artifact artifact = resolveRun(options->run, options->project, global);
        printRun(artifact, global, options->rows);
        suggestTraceOfSlowest(artifact.run);
        return kExitDone;
      });
}

}  // namespace benchwarmer
