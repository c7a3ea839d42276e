#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "analysis/fix/survey.hpp"

// What a patched build may not show.
namespace benchwarmer::fix {

struct Fault {
  std::string module;
  int line = 0;             // Of the patched file; 0 if unknown.
  std::string declaration;  // Empty if unknown.
  std::string what;
  bool coversFallbacks = false;  // The edits that wait behind the one at fault would have it too.
};

// Modules that failed, and those that take clearly more heartbeats than they did.
std::vector<Fault> faultsOfBuild(const Run& before, const Run& after);

// Modules that the targets no longer reach. Both runs are of the same targets.
std::vector<Fault> lostModules(const Run& before, const Run& after);

// From the files in which Lake keeps what a module's build printed.
std::vector<Fault> newWarnings(const std::string& module, std::string_view traceBefore,
                               std::string_view traceAfter);

// Declarations that are gone, that say or compute something else, or that rest on another axiom.
std::vector<Fault> changedDeclarations(const SurveyedModule& before, const SurveyedModule& after);

}  // namespace benchwarmer::fix
