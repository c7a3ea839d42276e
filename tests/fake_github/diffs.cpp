#include "tests/fake_github/diffs.hpp"

#include "analysis/support/text.hpp"
#include "runner/system/process.hpp"
#include "tests/support/programs.hpp"

namespace benchwarmer::fake {
namespace {

std::string hunksIn(const std::string& diff) {
  const size_t start = diff.find("\n@@");
  return start == std::string::npos ? "" : diff.substr(start + 1, diff.size() - start - 2);
}

// The fake may hold only some of their files.
Strings patchesInGit(const fs::path& directory, const std::string& base, const std::string& head) {
  Strings patches;
  const std::string paths = testing::git(directory, {"diff", "--name-only", base, head});
  for (const std::string_view name : splitLines(paths)) {
    const std::string path(name);
    patches[path] = hunksIn(runProcess({{"git", "diff", base, head, "--", path}, directory}).out);
  }
  return patches;
}

}  // namespace

Strings patchesBetween(const World& world, const std::string& base, const std::string& head) {
  const Commit& before = world.commits.at(base);
  const Commit& after = world.commits.at(head);
  if (!after.gitDirectory.empty() && before.gitDirectory == after.gitDirectory) {
    return patchesInGit(after.gitDirectory, base, head);
  }
  Strings patches;
  const TemporaryDirectory folder;
  for (const auto& [path, status] : world.changedFiles(base, head)) {
    writeFile(folder.path() / "a", lookUp(before.files, path));
    writeFile(folder.path() / "b", lookUp(after.files, path));
    patches[path] =
        hunksIn(runProcess({{"git", "diff", "--no-index", "a", "b"}, folder.path()}).out);
  }
  return patches;
}

Array changedFilesJson(const World& world, const std::string& base, const std::string& head) {
  constexpr size_t kMostFiles = 300;
  const Strings statuses = world.changedFiles(base, head);
  Array files;
  for (const auto& [path, patch] : patchesBetween(world, base, head)) {
    if (files.size() == kMostFiles) break;
    files.emplace_back(alike("blob_url raw_url contents_url", world.url) +
                       alike("additions deletions changes", 0) +
                       Object{{"sha", head},
                              {"filename", path},
                              {"status", statuses.contains(path) ? statuses.at(path) : "modified"},
                              {"patch", patch}});
  }
  return files;
}

}  // namespace benchwarmer::fake
