#include "runner/cli/commands/compare_project_runs.hpp"

#include <future>

#include "runner/cli/run_reference.hpp"
#include "runner/cli/views/project_runs.hpp"
#include "runner/measure/evidence.hpp"
#include "runner/project/lock.hpp"

namespace benchwarmer {
namespace {

// Measures whichever sides are revisions. Only if both are can their modules be run side by side.
void measureMissing(const ProjectComparisonRequest& request, const Context& context,
                    std::optional<Artifact>& base, std::optional<Artifact>& head) {
  Project project;
  if (!base) project = projectWithRevision(request.base, request.configFile);
  if (!head) project = projectWithRevision(request.head, request.configFile);
  const ProjectLock lock(project);
  std::vector<Project> donors{project};
  std::unique_ptr<MeasuredTree> baseTree;
  if (!base) {
    baseTree = measureRevision(project, request.base, "base", donors, context.offline);
    // First, so that it wins a tie: what the two share is then the same measurement.
    donors.insert(donors.begin(), baseTree->project());
    base = {baseTree->run};
  }
  if (head) return;
  const auto headTree = measureRevision(project, request.head, "head", donors, context.offline);
  if (baseTree) gatherEvidence(*baseTree, *headTree);
  headTree->writeArtifactTo(project.scratch() / "latest.tar.gz");
  head = {std::move(headTree->run), std::move(headTree->evidence)};
}

}  // namespace

int compareProjectRuns(const ProjectComparisonRequest& request, const Thresholds& thresholds,
                       const Context& context) {
  const auto when = fs::is_regular_file(request.head) ? std::launch::async : std::launch::deferred;
  auto loadingHead = std::async(when, loadRun, request.head, context);
  std::optional<Artifact> base = loadRun(request.base, context);
  std::optional<Artifact> head = loadingHead.get();
  if (!base || !head) measureMissing(request, context, base, head);

  const Comparison comparison = compareRuns(base->run, head->run, head->evidence, thresholds);
  appendSummary(request.summaryFile, comparisonMarkdown(comparison));
  printComparison(comparison, context, request.markdown);
  if (request.gate && failsGate(comparison, *request.gate)) return kExitGateFailed;
  return comparison.verdict == Verdict::incomplete ? kExitFailed : kExitDone;
}

}  // namespace benchwarmer
