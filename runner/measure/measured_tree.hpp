#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "analysis/formats/native_artifact.hpp"
#include "runner/measure/lean_call.hpp"

namespace benchwarmer {

// A run together with the built tree that it came from, where its modules can be compiled again.
class MeasuredTree : public Artifact {
 public:
  // Never throws for a fault of the project's: that gives a partial run.
  MeasuredTree(const Project& project, bool full, bool offline);

  const Project& project() const { return workspace_.project; }

  // Lake is asked once for each module.
  const LeanCall& callFor(const std::string& module);

  void writeArtifactTo(const fs::path& file) const;

  std::vector<ArtifactFile> profiles;

 private:
  Workspace workspace_;
  TemporaryDirectory captures_;
  std::map<std::string, LeanCall> calls_;
};

// The project at a revision, measured in a checkout of our own. It starts from the build products
// of whichever of the `donors` is nearest. Throws if the revision is unknown.
std::unique_ptr<MeasuredTree> measureRevision(const Project& project, const std::string& revision,
                                              const std::string& slot,
                                              const std::vector<Project>& donors, bool offline);

}  // namespace benchwarmer
