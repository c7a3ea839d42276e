#include "tests/fake_github/real_commits.hpp"

#include <fmt/format.h>

#include "analysis/support/text.hpp"
#include "tests/support/programs.hpp"

namespace benchwarmer::fake {
namespace {

std::string showCommit(const fs::path& directory, const std::string& sha, const char* format) {
  return testing::git(directory, {"show", "--no-patch", fmt::format("--format={}", format), sha});
}

bool tellsLakeProject(std::string_view path) {
  const fs::path name = fs::path(path).filename();
  return name == "lean-toolchain" || name.stem() == "lakefile" || name == "benchwarmer.toml";
}

Commit readCommit(const fs::path& directory, const std::string& sha, bool allFiles) {
  Commit commit{.sha = sha,
                .message = showCommit(directory, sha, "%B"),
                .time = std::stoll(showCommit(directory, sha, "%ct")),
                .gitDirectory = directory};
  const std::string paths = testing::git(directory, {"ls-tree", "-r", "--name-only", sha});
  for (const std::string_view path : splitLines(paths)) {
    if (!allFiles && !tellsLakeProject(path)) continue;
    commit.files[std::string(path)] =
        runProcess({{"git", "show", fmt::format("{}:{}", sha, path)}, directory}).out;
  }
  return commit;
}

}  // namespace

void importHistory(World& world, const fs::path& directory, const std::string& sha) {
  if (world.commits.contains(sha)) return;
  Commit commit = readCommit(directory, sha, true);
  const std::string parents = showCommit(directory, sha, "%P");
  for (const std::string_view parent : split(parents, ' ')) {
    if (!parent.empty()) importHistory(world, directory, commit.parents.emplace_back(parent));
  }
  world.commits[sha] = commit;
}

void importTree(World& world, const fs::path& directory, const std::string& sha,
                const std::string& parent) {
  Commit& commit = world.commits[sha] = readCommit(directory, sha, false);
  if (!parent.empty()) commit.parents = {parent};
}

}  // namespace benchwarmer::fake
