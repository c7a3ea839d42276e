#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/model/run.hpp"
#include "storage/system/files.hpp"

namespace benchwarmer {

// Git's trimmed output. The first throws if git fails, and the second gives nothing.
std::string gitOutput(const fs::path& directory, std::vector<std::string> arguments);
std::optional<std::string> tryGit(const fs::path& directory, std::vector<std::string> arguments);

std::optional<std::string> resolveCommit(const fs::path& repository, const std::string& revision);

// The files below `directory` that match, tracked or not, unless they are ignored.
std::vector<fs::path> listFiles(const fs::path& directory,
                                const std::vector<std::string>& patterns);

// Fills in the commit, the branch and whether what Lake would build differs from that commit.
void describeWorkingTree(const fs::path& repository, Run& run);

}  // namespace benchwarmer
