#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "analysis/model/part.hpp"

namespace benchwarmer {

// One ordinary job should follow if this many further rounds have not made a run whole.
inline constexpr int kMostFurtherRounds = 2;

// Exactly one of the first three is set.
struct Merge {
  std::optional<Artifact> whole;  // Partial only if a true build fails in the same way.
  // Shards that are absent, or whose job could not start measuring. All are of one round.
  std::vector<Shard> missing;
  // Some modules read a product that turned out to change. A further round, of any number of
  // shards, needs this list as its `--again`. Its parts are then merged with all of these.
  std::vector<std::string> again;

  std::string failure;  // Why a missing shard could not start, if one said.
  std::map<std::string, size_t> profileSources;  // By module: the part with its Firefox profile.
};

// Throws InputError if the parts are not of one commit, base and Lean, or contradict themselves.
Merge mergeParts(const std::vector<Part>& parts);

}  // namespace benchwarmer
