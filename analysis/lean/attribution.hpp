#pragma once

#include <string_view>
#include <vector>

#include "analysis/lean/profile.hpp"

// Says whose work each tree of a profile is, by the names that the module's author wrote.
namespace benchwarmer::lean {

struct Task {
  size_t root = 0;  // In the profile.
  // In `declarations`. A `mutual` block has several, which share evenly; the remainder has none.
  std::vector<size_t> owners;
};

struct AttributedProfile {
  Profile nodes;
  std::vector<Declaration> declarations;  // With their names, lines and limits, but no costs yet.
  std::vector<Task> tasks;
};

AttributedProfile attribute(Profile nodes, std::string_view ilean, std::string_view source,
                            double initialLimit = kDefaultMaxHeartbeats);

}  // namespace benchwarmer::lean
