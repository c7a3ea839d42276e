#pragma once

#include <set>
#include <string>
#include <vector>

#include "analysis/fix/source_text.hpp"
#include "analysis/model/run.hpp"
#include "runner/project/project.hpp"

namespace benchwarmer::fix {

// A module that may be edited, with its file as it was when it was measured.
struct EditableFile {
  const Module* module = nullptr;  // Points into the run.
  std::string saved;
  SourceText source;
  std::set<std::string> declarations;  // If there are any, only these may be edited.

  bool allows(const std::string& declaration) const {
    return declarations.empty() || declarations.contains(declaration);
  }
};

// Each name is a file, a module or a declaration, whose namespace may be left out. Without names,
// it is the modules whose files differ from `base`, and without that, all of them. Throws
// std::runtime_error for a name that the run does not have.
std::vector<EditableFile> chooseSubjects(const Project& project, const Run& run,
                                         const std::vector<std::string>& names,
                                         const std::string& base = "");

}  // namespace benchwarmer::fix
