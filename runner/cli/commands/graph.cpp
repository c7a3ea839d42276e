#include "analysis/model/contents.hpp"
#include "analysis/report/graph_report.hpp"
#include "runner/cli/commands.hpp"
#include "runner/cli/run_reference.hpp"
#include "runner/fix/imports.hpp"
#include "runner/measure/measured_tree.hpp"
#include "runner/project/lock.hpp"

namespace benchwarmer {
namespace {

struct GraphOptions {
  std::string run;
  ProjectOptions project;
  bool dot = false;
  int rows = 10;
};

Run measureWorkingTree(const GraphOptions& options, const GlobalOptions& global) {
  const Project project = findProject(options.project);
  const ProjectLock lock(project);
  MeasuredTree tree(project, false, global.offline);
  if (tree.run.failure.empty() && !options.dot) {
    tree.run.advice = fix::adviseOnImports(tree.workspace(), tree.run);
  }
  return tree.run;
}

int showGraph(const GraphOptions& options, const GlobalOptions& global) {
  const Run run = options.run.empty() ? measureWorkingTree(options, global)
                                      : resolveRun(options.run, options.project, global).run;
  if (!contentsOf(run).imports) {
    throw std::runtime_error("a classic run records no imports");
  }
  if (!run.failure.empty()) throw std::runtime_error("the run is partial. " + run.failure);
  if (options.dot) {
    printText(report::toGraphviz(run));
  } else if (global.json) {
    printText(report::graphToJson(run));
  } else {
    printDocument(report::describeGraph(run, {.maxRows = static_cast<size_t>(options.rows)}));
  }
  suggestNext("trace FILE", "see where a module on these paths spends its time");
  return kExitDone;
}

}  // namespace

void addGraphCommand(CommandLine& program) {
  auto options = std::make_shared<GraphOptions>();
  program
      .command(
          "graph", "Show what the import graph does to clean builds and to rebuilds",
          {"graph", "graph --target MyLibrary", "graph run.tar.gz --dot | dot -Tsvg > imports.svg"})
      .optionalArgument("RUN", options->run,
                        std::string(kRunReferenceHelp) + "; by default, the working tree")
      .project(options->project)
      .flag("--dot", options->dot, "Print the graph for Graphviz")
      .option("--limit N", options->rows, "Rows in each table", 1)
      .action([options](const GlobalOptions& global) { return showGraph(*options, global); });
}

}  // namespace benchwarmer
