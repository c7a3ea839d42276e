#include "runner/cli/commands.hpp"
#include "runner/cli/run_reference.hpp"
#include "runner/cli/views/project_runs.hpp"

namespace benchwarmer {

void addReportCommand(CommandLine& program) {
  struct Options {
    std::string run;
    bool markdown = false;
    int rows = 20;
  };
  auto options = std::make_shared<Options>();
  program
      .command("report", "Show one run of a project", {"report run.tar.gz", "report main --json"})
      .argument("RUN", options->run, kRunReferenceHelp)
      .flag("--markdown", options->markdown, "Print markdown, as on GitHub")
      .option("--limit N", options->rows, "Rows in each table", 1)
      .action([options](const Context& context) {
        printRun(resolveRun(options->run, context), context, options->markdown, options->rows);
        return kExitDone;
      });
}

}  // namespace benchwarmer
