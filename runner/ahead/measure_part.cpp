#include "runner/ahead/measure_part.hpp"

#include <algorithm>
#include <functional>
#include <set>

#include "analysis/formats/part_files.hpp"
#include "analysis/sharing/plan.hpp"
#include "runner/ahead/speculation.hpp"
#include "runner/experiments/declared_benchmarks.hpp"
#include "runner/fix/imports.hpp"
#include "runner/measure/evidence.hpp"
#include "runner/measure/measure_project.hpp"
#include "runner/project/lake.hpp"
#include "storage/archive/artifact.hpp"

namespace benchwarmer {
namespace {

std::vector<bool> membersOf(const Run& run, const std::vector<std::string>& sortedNames) {
  std::vector<bool> members;
  members.reserve(run.modules.size());
  for (const Module& module : run.modules) {
    members.push_back(std::ranges::binary_search(sortedNames, module.name));
  }
  return members;
}

// All modules in the first round; in a further one, those from `again` on.
std::set<std::string> modulesOfRound(const Run& run, const std::vector<std::string>& again) {
  const ImportGraph graph = importGraphOf(run);
  std::vector<bool> within = membersOf(run, again);
  std::set<std::string> names;
  for (const size_t index : graph.order) {
    within[index] = again.empty() || within[index] ||
                    std::ranges::any_of(graph.imports[index], [&](const ImportGraph::Edge& edge) {
                      return within[edge.module];
                    });
    if (within[index]) names.insert(run.modules[index].name);
  }
  return names;
}

class PartMeasurer {
 public:
  PartMeasurer(const Workspace& workspace, const PartRequest& request)
      : request_(request),
        speculation_(workspace, request.again),
        remeasuresAll_(request.full && request.again.empty()),
        shares_(speculation_.earlier(),
                request.again.empty() ? speculation_.edited()
                                      : membersOf(speculation_.earlier(), request.again),
                remeasuresAll_, request.shard.count) {}

  void measure(MeasuredTree* base, Part& part, std::vector<ArtifactFile>& profiles) {
    for (const Module& module : speculation_.earlier().modules) {
      if (remeasuresAll_ && isDealtToUs(module.name)) speculation_.forget(module.name);
    }
    using enum Speculation::CompilerTiming;
    const auto timing = remeasuresAll_ ? all : thoseWithoutRecord;
    speculation_.buildEdited(request_.shard.number == 1 ? timing : asLakeDoes);
    round_ = modulesOfRound(speculation_.outcome().run, request_.again);
    const bool isPointless = speculation_.failsForCertain();
    std::vector<std::string> share;
    std::ranges::copy_if(
        speculation_.waiting(), std::back_inserter(share),
        [&](const std::string& name) { return isDealtToUs(name) && round_.contains(name); });
    if (!isPointless) speculation_.measure(share);

    const auto [run, provenance] = speculation_.outcome();
    MeasuredTree head(workspaceForEvidence(), run);
    if (!isPointless) lookCloser(base, head);
    part.run = run;
    part.run.modules.clear();
    part.run.benchmarks = head.run.benchmarks;
    if (request_.advise && request_.shard.number == 1 && run.failure.empty()) {
      part.run.advice = fix::adviseOnImports(head.workspace(), run);
    }
    part.evidence = std::move(head.evidence);
    part.sources = speculation_.shadow().sourcesDigest();
    profiles = std::move(head.profiles);
    for (size_t i = 0; i < run.modules.size(); ++i) {
      const Module& module = run.modules[i];
      part.wholeRun.push_back(module.name);
      if (!answersFor(module.name)) continue;
      // A trace gives its declarations measured seconds.
      const Module* traced = findModule(head.run, module.name);
      part.run.modules.push_back(traced != nullptr ? *traced : module);
      part.provenance[module.name] = provenance[i];
    }
  }

 private:
  bool isDealtToUs(const std::string& name) const {
    return shares_.shardOf(name) == request_.shard.number;
  }

  bool answersFor(const std::string& name) const {
    return speculation_.wasBuiltInOrder(name) ||
           (isDealtToUs(name) && round_.contains(name) && !speculation_.waiting().contains(name));
  }

  Workspace workspaceForEvidence() const {
    Workspace workspace = speculation_.shadow().workspace();
    if (request_.shard.number != 1) workspace.project.config.benchmarks.clear();
    return workspace;
  }

  // A failure here may be none of the project's, so it must not cost the others their evidence.
  void lookCloser(MeasuredTree* base, MeasuredTree& head) const {
    std::erase_if(head.run.modules,
                  [](const Module& module) { return module.status == ModuleStatus::failed; });
    head.run.failure.clear();
    if (base != nullptr) {
      gatherEvidence(*base, head);
    } else {
      const Project& twin = head.project();
      head.run.benchmarks = runDeclaredBenchmarks(twin.config.benchmarks, twin.directory).head;
    }

    std::vector<const Module*> slowest = modulesOf(head.run);
    std::ranges::stable_sort(slowest, std::greater(), &Module::wallSeconds);
    slowest.resize(std::min<size_t>(slowest.size(), request_.traceSlowest));
    const auto ours = std::ranges::count_if(
        slowest, [&](const Module* module) { return answersFor(module->name); });
    std::erase_if(head.run.modules, [&](const Module& module) { return !answersFor(module.name); });
    traceSlowest(head, ours);
  }

  const PartRequest& request_;
  Speculation speculation_;
  bool remeasuresAll_;
  Shares shares_;
  std::set<std::string> round_;
};

}  // namespace

Part measurePart(const Project& project, MeasuredTree* base, const PartRequest& request,
                 const fs::path& file) {
  Part part{.shard = request.shard, .again = request.again, .targets = project.config.targets};
  std::vector<ArtifactFile> profiles;
  try {
    const Workspace workspace = prepareWorkspace(project, request.offline);
    PartMeasurer(workspace, request).measure(base, part, profiles);
  } catch (const UnknownTarget&) {
    throw;
  } catch (const std::runtime_error& error) {
    part.run = failedRun(project, error.what());
    part.wholeRun.clear();
  }
  std::vector<ArtifactFile> files = toPartFiles(part);
  std::ranges::move(profiles, std::back_inserter(files));
  writeArtifact(file, files);
  return part;
}

}  // namespace benchwarmer
