#pragma once

#include "analysis/fix/survey.hpp"
#include "runner/project/workspace.hpp"

namespace benchwarmer::fix {

// Reads built modules, in any workspace that has the same Lean.
class Surveyor {
 public:
  // Throws std::runtime_error if the workspace's Lean cannot build the survey plugin.
  explicit Surveyor(const Workspace& workspace);

  Survey survey(const Workspace& workspace, const SurveyRequest& request) const;

 private:
  fs::path lean_;
  fs::path plugin_;
};

}  // namespace benchwarmer::fix
