#pragma once

#include <functional>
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
  // A fault of the project's gives a partial run. Only a mistyped target throws, UnknownTarget.
  MeasuredTree(const Project& project, bool full, bool offline);
  // One that could not be measured at all.
  MeasuredTree(const Project& project, const std::string& cause);

  // One that was measured in that workspace.
  MeasuredTree(Workspace workspace, Run measured);
  // One that is known from its records. It is prepared when its workspace is first asked for.
  MeasuredTree(const Project& project, Run recalled, std::function<Workspace()> prepare);

  const Workspace& workspace() const;
  const Project& project() const { return workspace().project; }

  // False once it has given up its dependencies, to make room for those of another tree.
  bool canBuild() const;

  // Lake is asked once for each module. Throws unless the tree can build.
  const LeanCall& callFor(const std::string& module);

  void writeArtifactTo(const fs::path& file) const;

  std::vector<ArtifactFile> profiles;  // And any other file that goes into the artifact.

 private:
  mutable Workspace workspace_;
  mutable std::function<Workspace()> prepare_;
  TemporaryDirectory captures_;
  std::map<std::string, LeanCall> calls_;
};

// The project at a revision, measured in a checkout of our own. It starts from the build products
// of whichever of the `donors` is nearest. Throws if the revision is unknown, or if there is no
// room for its dependencies.
std::unique_ptr<MeasuredTree> measureRevision(const Project& project, const std::string& revision,
                                              const std::string& slot,
                                              const std::vector<Project>& donors, bool offline);

// The same for the base of the working tree, which then gets what it can use of the base's
// dependencies and, unless it is to be measured in `full`, of its build.
std::unique_ptr<MeasuredTree> measureBaseOf(const Project& project, const std::string& revision,
                                            bool full, bool offline);

struct MeasuredChange {
  std::unique_ptr<MeasuredTree> base;
  std::unique_ptr<MeasuredTree> head;  // Null if the working tree is yet to be measured, whole.
};

// The working tree and its base, sparing the modules that the change does not reach: those stay
// unmeasured if products can be had without building them. Throws if the base cannot be built.
MeasuredChange measureReachOf(const Project& project, const std::string& revision, bool offline);

}  // namespace benchwarmer
