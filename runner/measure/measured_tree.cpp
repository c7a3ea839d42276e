#include "runner/measure/measured_tree.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "runner/measure/known_run.hpp"
#include "runner/measure/measure_project.hpp"
#include "runner/measure/records.hpp"
#include "runner/project/checkout.hpp"
#include "runner/project/git.hpp"
#include "runner/project/lake.hpp"
#include "runner/project/manifest.hpp"
#include "runner/project/packages.hpp"
#include "runner/project/toolchain.hpp"
#include "runner/system/progress.hpp"
#include "storage/archive/artifact.hpp"

namespace benchwarmer {
namespace {

Project checkOutRevision(const Project& project, const std::string& revision,
                         const std::string& slot, const std::vector<Project>& donors) {
  const std::optional<std::string> commit = resolveCommit(project.repository, revision);
  if (!commit) throw std::runtime_error(fmt::format("git knows no revision \"{}\"", revision));
  note(fmt::format("Measuring the {}, {:.7}", slot, *commit));
  Project copy = checkOut(project, *commit, slot);
  supplyPackages(project, copy, donors);
  for (const Project& donor : donors) adoptBuildProducts(donor, copy);
  return copy;
}

// A revision may well be from before a target was added.
std::unique_ptr<MeasuredTree> measureCheckout(const Project& copy, bool offline) try {
  return std::make_unique<MeasuredTree>(copy, false, offline);
} catch (const UnknownTarget& error) {
  return std::make_unique<MeasuredTree>(copy, error.what());
}

Project checkOutBase(const Project& project, const std::string& revision) {
  Project copy = checkOutRevision(project, revision, "base", {project});
  // Built from the same files, a module that both sides have is measured only once.
  seedBuildProducts(project, copy);
  return copy;
}

bool isBump(const Project& base, const Project& head) {
  return pinnedToolchain(base.directory) != pinnedToolchain(head.directory) ||
         readManifest(base).revisions != readManifest(head).revisions;
}

// Nothing is checked out unless the base has to be built again, which most changes never need.
std::unique_ptr<MeasuredTree> recallBase(const Project& project, const std::string& revision,
                                         bool full, bool offline) {
  const std::string commit = resolveCommit(project.repository, revision).value_or("");
  const Project copy = placeOfCheckout(project, "base");
  std::optional<Run> run = recallRun(project, commit, project);
  if (run) {
    replaceBuildProducts(project, copy);
  } else if ((run = recallRun(copy, commit, project))) {
    if (!full) adoptBuildProducts(copy, project);
  } else {
    return nullptr;
  }
  return std::make_unique<MeasuredTree>(copy, std::move(*run), [=] {
    return prepareWorkspace(checkOutRevision(project, commit, "base", {}), offline);
  });
}

void handOver(const Project& base, const Project& project, bool full) {
  handPackagesOver(base, project);
  // After a bump, the base's products would fit the working tree worse than any that it has.
  if (!full) (isBump(base, project) ? seedBuildProducts : adoptBuildProducts)(base, project);
}

// Where one side failed, what it could not build is no difference that the other need measure.
std::set<std::string> modulesThatDiffer(const ProjectBuild& base, const ProjectBuild& head) {
  std::map<std::string, std::string> before = base.inputHashes();
  std::set<std::string> names;
  for (const auto& [name, hash] : head.inputHashes()) {
    const auto former = before.extract(name);
    if (former ? former.mapped() != hash : !base.hasFailed()) names.insert(name);
  }
  for (const auto& [name, hash] : before) {
    if (!head.hasFailed()) names.insert(name);
  }
  return names;
}

}  // namespace

MeasuredTree::MeasuredTree(const Project& project, bool full, bool offline) : workspace_{project} {
  try {
    workspace_ = prepareWorkspace(project, offline);
  } catch (const UnknownTarget&) {
    throw;
  } catch (const std::runtime_error& error) {
    run = failedRun(project, error.what());
    return;
  }
  run = ProjectBuild(workspace_, full).wholeRun();
}

MeasuredTree::MeasuredTree(const Project& project, const std::string& cause) : workspace_{project} {
  run = failedRun(project, cause);
}

MeasuredTree::MeasuredTree(Workspace workspace, Run measured)
    : Artifact{std::move(measured)}, workspace_(std::move(workspace)) {}

MeasuredTree::MeasuredTree(const Project& project, Run recalled, std::function<Workspace()> prepare)
    : Artifact{std::move(recalled)}, workspace_{project}, prepare_(std::move(prepare)) {}

const Workspace& MeasuredTree::workspace() const {
  if (prepare_) workspace_ = prepare_();
  prepare_ = nullptr;
  return workspace_;
}

bool MeasuredTree::canBuild() const {
  return prepare_ || holdsPackages(project());
}

const LeanCall& MeasuredTree::callFor(const std::string& module) {
  if (!canBuild()) throw std::runtime_error("there was no room to keep its dependencies");
  if (const auto known = calls_.find(module); known != calls_.end()) return known->second;
  const fs::path source = project().repository / findModule(run, module)->path;
  const fs::path folder = captures_.path() / std::to_string(calls_.size());
  return calls_.emplace(module, captureLeanCall(workspace(), source, folder)).first->second;
}

void MeasuredTree::writeArtifactTo(const fs::path& file) const {
  std::vector<ArtifactFile> files = toArtifactFiles(run, evidence);
  files.insert(files.end(), profiles.begin(), profiles.end());
  writeArtifact(file, files);
}

std::unique_ptr<MeasuredTree> measureRevision(const Project& project, const std::string& revision,
                                              const std::string& slot,
                                              const std::vector<Project>& donors, bool offline) {
  return measureCheckout(checkOutRevision(project, revision, slot, donors), offline);
}

std::unique_ptr<MeasuredTree> measureBaseOf(const Project& project, const std::string& revision,
                                            bool full, bool offline) {
  if (auto known = recallBase(project, revision, full, offline)) return known;
  const Project copy = checkOutBase(project, revision);
  std::unique_ptr<MeasuredTree> base = measureCheckout(copy, offline);
  handOver(copy, project, full);
  return base;
}

MeasuredChange measureReachOf(const Project& project, const std::string& revision, bool offline) {
  if (auto known = recallBase(project, revision, false, offline)) {
    return {std::move(known), nullptr};
  }
  const Project copy = checkOutBase(project, revision);
  // A bump reaches every module.
  const OwnCache own = isBump(copy, project) ? OwnCache::ignore : OwnCache::fetch;
  const Workspace before = prepareWorkspace(copy, offline, Reach::targets, own);
  ProjectBuild base(before, false);
  if (isBump(copy, project) || !base.lacksModules()) {
    auto whole = std::make_unique<MeasuredTree>(before, base.wholeRun());
    handOver(copy, project, false);
    return {std::move(whole), nullptr};
  }
  handOver(copy, project, false);
  seedBuildProducts(copy, project);
  const Workspace after = prepareWorkspace(project, offline);
  ProjectBuild head(after, false);

  const std::set<std::string> reached = modulesThatDiffer(base, head);
  head.measure(reached);
  base.measure(reached);
  const bool isWhole = !base.lacksModules() && !head.lacksModules();
  MeasuredChange change{
      std::make_unique<MeasuredTree>(before, isWhole ? base.wholeRun() : base.runOf(reached)),
      std::make_unique<MeasuredTree>(after, isWhole ? head.wholeRun() : head.runOf(reached))};
  // They differ only by what a failure kept from being built.
  change.base->run.modulesLeftOut = change.head->run.modulesLeftOut =
      std::max(change.base->run.modulesLeftOut, change.head->run.modulesLeftOut);
  return change;
}

}  // namespace benchwarmer
