#include "runner/cli/commands/compare_project_runs.hpp"

#include <future>

#include "config/rules.hpp"
#include "runner/cli/run_reference.hpp"
#include "runner/cli/views/project_runs.hpp"
#include "runner/measure/evidence.hpp"
#include "runner/project/git.hpp"
#include "runner/project/lock.hpp"
#include "runner/system/progress.hpp"

namespace benchwarmer {
namespace {

// Someone who names the commit that they are on may well expect their edits to count.
std::string whatIsIgnored(const ProjectComparisonRequest& request) {
  Run here;
  describeWorkingTree(projectWithRevision(request.head, request.project).repository, here);
  if (!here.dirty || resolveCommit(".", request.head) != here.commit) return "";
  return "Uncommitted edits are ignored. To measure them, use: benchwarmer run --base " +
         shellWords({request.base});
}

// Measures whichever sides are revisions. Only if both are can their modules be run side by side.
void measureMissing(const ProjectComparisonRequest& request, const GlobalOptions& global,
                    std::optional<Artifact>& base, std::optional<Artifact>& head) {
  Project project;
  if (!base) project = projectWithRevision(request.base, request.project);
  if (!head) project = projectWithRevision(request.head, request.project);
  const ProjectLock lock(project);
  std::vector<Project> donors{project};
  std::unique_ptr<MeasuredTree> baseTree;
  if (!base) {
    baseTree = measureRevision(project, request.base, "base", donors, global.offline);
    // First, so that it wins a tie: what the two share is then the same measurement.
    donors.insert(donors.begin(), baseTree->project());
    base = {baseTree->run};
  }
  if (head) return;
  const auto headTree = measureRevision(project, request.head, "head", donors, global.offline);
  if (baseTree) gatherEvidence(*baseTree, *headTree);
  headTree->writeArtifactTo(project.scratch() / "latest.tar.gz");
  head = {std::move(headTree->run), std::move(headTree->evidence)};
}

}  // namespace

int compareProjectRuns(const ProjectComparisonRequest& request, const GlobalOptions& global,
                       std::optional<Artifact> base) {
  const Thresholds thresholds = thresholdsOf(findRepositoryConfig(request.project.configFile));
  const auto when = fs::is_regular_file(request.head) ? std::launch::async : std::launch::deferred;
  auto loadingHead = std::async(when, loadRun, request.head, global);
  if (!base) base = loadRun(request.base, global);
  std::optional<Artifact> head = loadingHead.get();
  const std::string ignored = head ? "" : whatIsIgnored(request);
  if (!ignored.empty()) note(ignored);
  if (base && head) {
    refuseTargets(request.project);
  } else {
    measureMissing(request, global, base, head);
  }

  Comparison comparison = compareRuns(base->run, head->run, head->evidence, thresholds);
  if (!ignored.empty()) comparison.caveats.push_back(ignored);
  printComparison(comparison, global);
  if (!concludeComparison(comparison, request.verdict)) return kExitGateFailed;
  return comparison.verdict == Verdict::incomplete ? kExitFailed : kExitDone;
}

}  // namespace benchwarmer
