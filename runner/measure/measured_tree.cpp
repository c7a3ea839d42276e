#include "runner/measure/measured_tree.hpp"

#include <fmt/format.h>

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
  run = measureProject(workspace_, full);
}

MeasuredTree::MeasuredTree(const Project& project, const std::string& cause) : workspace_{project} {
  run = failedRun(project, cause);
}

bool MeasuredTree::canBuild() const {
  return holdsPackages(project());
}

const LeanCall& MeasuredTree::callFor(const std::string& module) {
  if (!canBuild()) throw std::runtime_error("there was no room to keep its dependencies");
  if (const auto known = calls_.find(module); known != calls_.end()) return known->second;
  const fs::path source = project().repository / findModule(run, module)->path;
  const fs::path folder = captures_.path() / std::to_string(calls_.size());
  return calls_.emplace(module, captureLeanCall(workspace_, source, folder)).first->second;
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
  const Project copy = checkOutRevision(project, revision, "base", {project});
  // Built from the same files, a module that both sides have is measured only once.
  seedBuildProducts(project, copy);
  std::unique_ptr<MeasuredTree> base = measureCheckout(copy, offline);
  handPackagesOver(copy, project);
  // After a bump, the base's products would fit the working tree worse than any that it has.
  const bool isBump = pinnedToolchain(copy.directory) != pinnedToolchain(project.directory) ||
                      readManifest(copy).revisions != readManifest(project).revisions;
  if (!full) (isBump ? seedBuildProducts : adoptBuildProducts)(copy, project);
  return base;
}

}  // namespace benchwarmer
