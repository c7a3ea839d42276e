#pragma once

#include <optional>
#include <string>

#include "analysis/model/evidence.hpp"
#include "runner/cli/context.hpp"
#include "runner/cli/shared_options.hpp"
#include "runner/project/project.hpp"

// What users type for a run: an artifact file, else a stored run's id, else a git revision.
namespace benchwarmer {

inline constexpr const char* kRunReferenceHelp = "An artifact file, a stored run or a git revision";

// Nothing if it is neither a file nor a stored run.
std::optional<Artifact> loadRun(const std::string& reference, const GlobalOptions& global);

Project findProject(const ProjectOptions& options);

// The project here. Throws, saying what a reference can be, unless its repository has the revision.
Project projectWithRevision(const std::string& reference, const ProjectOptions& options);

// Throws if there are targets, which cannot change a run that is already measured.
void refuseTargets(const ProjectOptions& options);

// Measures a revision if need be.
Artifact resolveRun(const std::string& reference, const ProjectOptions& options,
                    const GlobalOptions& global);

}  // namespace benchwarmer
