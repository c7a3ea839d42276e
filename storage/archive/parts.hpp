#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "analysis/sharing/merge.hpp"

// Archives that hold something other than one commit's whole run. Readers throw InputError, also
// for an archive of another kind; `readArtifact` likewise refuses a part or a first look.
namespace benchwarmer {

Part readPart(const std::filesystem::path& archive);
FirstLook readFirstLook(const std::filesystem::path& archive);

// The base's side, if the artifact's run has `modulesLeftOut`.
std::optional<Run> readOwnBase(const std::filesystem::path& archive);

// Writes `merge.whole` as an ordinary artifact. `parts` are in the order in which they were merged.
void writeMerged(const std::filesystem::path& archive, const Merge& merge,
                 const std::vector<std::filesystem::path>& parts);

}  // namespace benchwarmer
