#pragma once

#include <string>
#include <vector>

#include "analysis/fix/imports/narrowing.hpp"
#include "runner/fix/scope.hpp"
#include "runner/project/workspace.hpp"

// Both take a complete run, and the workspace that it was just built in.
namespace benchwarmer::fix {

// `lake shake` is asked about the subjects. The survey has the constants of the `detailed` modules.
ImportFacts gatherImportFacts(const Workspace& workspace, const Run& run,
                              const std::vector<EditableFile>& subjects,
                              std::vector<std::string> detailed = {});

// For `Run::advice`. If this Lean cannot give any, it says so on stderr.
std::vector<PathAdvice> adviseOnImports(const Workspace& workspace, const Run& run);

}  // namespace benchwarmer::fix
