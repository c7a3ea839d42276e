#include "runner/cli/commands.hpp"
#include "runner/workflow/job.hpp"

namespace benchwarmer {
namespace {

struct WorkflowOptions {
  std::string step;
  std::vector<std::string> relay;
};

int takeWorkflowStep(const WorkflowOptions& options) {
  if (options.step != "plan-pr" && options.step != "reply" && options.step != "trim-caches") {
    throw UsageError("the steps are plan-pr, reply and trim-caches");
  }
  if (options.relay.empty()) throw UsageError("give the program that makes requests after `--`");
  const workflow::ActionsJob job(options.relay);
  if (options.step == "reply") return workflow::replyToPull(job) ? kExitDone : kExitGateFailed;
  if (options.step == "plan-pr") {
    printText(workflow::planPull(job));
  } else {
    workflow::trimCaches(job);
  }
  return kExitDone;
}

}  // namespace

void addWorkflowCommand(CommandLine& program) {
  const auto options = std::make_shared<WorkflowOptions>();
  program
      .command("workflow", "Take the bot's part in a repository that has no App",
               {"workflow plan-pr -- bash runner/bench.sh relay"})
      .argument("STEP", options->step, "plan-pr, reply or trim-caches")
      .childCommand(options->relay, "the program that makes each HTTP request")
      .action([options](const GlobalOptions&) { return takeWorkflowStep(*options); });
}

}  // namespace benchwarmer
