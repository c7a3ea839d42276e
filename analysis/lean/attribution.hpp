#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "analysis/lean/ilean.hpp"
#include "analysis/lean/profile.hpp"

// Says whose work each tree of a profile is, by the names that the module's author wrote.
namespace benchwarmer::lean {

inline constexpr std::string_view kJointCompiling = "compiling all definitions";

struct ProfiledTask {
  size_t root = 0;  // In the profile.
  // In `declarations`. A `mutual` block has several, which share evenly; the remainder has none.
  std::vector<size_t> owners;
};

// The lines of one command, and the declarations that it makes.
struct CommandPlace {
  int firstLine = 0;
  int lastLine = 0;
  std::vector<size_t> owners;
  bool usedImplicitly = false;
};

struct AttributedProfile {
  Profile nodes;
  std::vector<Declaration> declarations;  // With all that the source tells, but no costs yet.
  std::vector<ProfiledTask> tasks;
  std::vector<CommandPlace> places;  // In the order of the source.

  // Null if no command is known to stand there.
  const CommandPlace* placeAt(int line) const;
};

struct ModuleSource {
  std::string_view written;
  // What Lean was given, if that was an altered copy. Its lines are those of `written`.
  std::optional<std::string_view> compiled;
  double initialLimit = kDefaultMaxHeartbeats;
};

AttributedProfile attribute(Profile nodes, const std::vector<Reference>& references,
                            const ModuleSource& source);

}  // namespace benchwarmer::lean
