#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "analysis/model/run.hpp"
#include "runner/measure/compiler_steps.hpp"
#include "runner/project/lake.hpp"

namespace benchwarmer {

// Measures the configured targets, or else Lake's default ones. A build that fails gives a partial
// run. A module that was up to date keeps the files that it had. All of it can throw UnknownTarget.
class ProjectBuild {
 public:
  // Does what a plain build would, measuring what Lake finds stale. The rest is carried over from
  // its records, unless `full`.
  ProjectBuild(const Workspace& workspace, bool full);

  // Each of the project's modules, with Lake's hash of all that went into it.
  std::map<std::string, std::string> inputHashes() const;

  // Builds again those of the modules that were up to date, but had no record.
  void measure(const std::set<std::string>& modules);
  bool lacksModules() const { return !unmeasured_.empty(); }
  bool hasFailed() const { return log_.exitCode != 0 || !run_.failure.empty(); }

  // Measures whatever is still lacking.
  Run wholeRun();
  // Or else a run of only these modules, which must have been measured.
  Run runOf(const std::set<std::string>& modules);

 private:
  void buildAgain(std::vector<std::string> modules, std::vector<fs::path> outputs);
  Run finish();

  const Workspace& workspace_;
  bool full_;
  Run run_;
  CompilerSteps steps_;
  LakeLog log_;
  std::vector<std::string> unmeasured_;
};

// All that a run says but its modules. Its `failure` says if the toolchain cannot be measured.
Run runWithoutModules(const Workspace& workspace);

// A run that holds no module, for a project that could not even be prepared.
Run failedRun(const Project& project, const std::string& cause);

// Why the run that Lake's build gave is partial; empty if it is not.
std::string describeFailure(const Run& run, const LakeLog& log,
                            const std::vector<std::string>& unmeasured);

std::map<std::string, std::string> findUnbuiltSources(const Project& project, const Run& run);

}  // namespace benchwarmer
