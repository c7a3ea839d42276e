#include "runner/measure/measured_tree.hpp"

#include <fmt/format.h>

#include "runner/measure/measure_project.hpp"
#include "runner/measure/records.hpp"
#include "runner/project/checkout.hpp"
#include "runner/project/git.hpp"
#include "runner/system/progress.hpp"
#include "storage/archive/artifact.hpp"

namespace benchwarmer {

MeasuredTree::MeasuredTree(const Project& project, bool full, bool offline) : workspace_{project} {
  try {
    workspace_ = prepareWorkspace(project, offline);
  } catch (const std::runtime_error& error) {
    run = failedRun(project, error.what());
    return;
  }
  run = measureProject(workspace_, full);
}

const LeanCall& MeasuredTree::callFor(const std::string& module) {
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
  const std::optional<std::string> commit = resolveCommit(project.repository, revision);
  if (!commit) throw std::runtime_error(fmt::format("git knows no revision \"{}\"", revision));
  note(fmt::format("Measuring the {}, {:.7}", slot, *commit));
  const Project copy = checkOut(project, *commit, slot);
  for (const Project& donor : donors) adoptBuildProducts(donor, copy);
  return std::make_unique<MeasuredTree>(copy, false, offline);
}

}  // namespace benchwarmer
