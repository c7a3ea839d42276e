#include "runner/project/build_cache.hpp"

#include <algorithm>

#include "analysis/support/text.hpp"
#include "runner/project/manifest.hpp"
#include "runner/system/process.hpp"
#include "runner/system/progress.hpp"
#include "runner/system/timings.hpp"
#include "storage/system/digest.hpp"

namespace benchwarmer {

std::string saveBuildCache(const Project& project, const fs::path& file) {
  showProgress("Saving the build cache");
  fs::create_directories(fs::absolute(file).parent_path());
  // Uncompressed, because the Actions cache compresses it.
  Command tar{
      .arguments = {"tar", "--create", "--exclude=*.setup.json", "--file", fs::absolute(file)},
      .directory = project.directory / ".lake"};
  const bool usesMathlib = readManifest(project).usesMathlib();
  for (const fs::directory_entry& entry : fs::directory_iterator(tar.directory)) {
    const std::string name = entry.path().filename();
    // Mathlib has a cache of its own, and would not fit in ours.
    if (entry.path() == project.scratch() || (name == "packages" && usesMathlib)) continue;
    // The last dot takes tar through a folder that is a link to another disk.
    tar.arguments.push_back("./" + name + (entry.is_directory() ? "/." : ""));
  }
  outputOf(tar);
  return sha256OfFile(file);
}

void restoreBuildCache(const Project& project, const fs::path& file, std::string_view digestList) {
  const std::vector<std::string> digests = splitCommas(toLower(digestList));
  const PhaseTimer timer(Phase::preparation);
  if (!fs::exists(file)) return note("There is no build cache, so every module will be built");
  if (!digests.empty() && std::ranges::find(digests, sha256OfFile(file)) == digests.end()) {
    return note("The build cache is not one that a trusted run saved, so it is not used");
  }
  showProgress("Restoring the build cache");
  outputOf({.arguments = {"tar", "--extract", "--no-same-owner", "--keep-directory-symlink",
                          "--file", fs::absolute(file)},
            .directory = project.directory / ".lake"});
}

}  // namespace benchwarmer
