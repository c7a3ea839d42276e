#include "runner/project/git.hpp"

#include <algorithm>

#include "analysis/support/text.hpp"
#include "runner/system/process.hpp"

namespace benchwarmer {
namespace {

CommitDetails detailsOfHead(const fs::path& repository) {
  const auto shown = tryGit(repository, {"log", "-1", "--no-show-signature", "--encoding=UTF-8",
                                         "--format=%ct%n%aN%n%s"});
  if (!shown) return {};
  std::vector<std::string_view> lines = split(*shown, '\n');
  lines.resize(3);
  CommitDetails details{.committedAt = static_cast<UnixTime>(parseNumber(lines[0]).value_or(0)),
                        .title = shorten(lines[2], 300),
                        .author = shorten(lines[1], 100)};
  // `git log` hides the parent in a shallow clone. In the object, it follows the tree.
  const std::string object = gitOutput(repository, {"cat-file", "commit", "HEAD"});
  std::string_view second = split(object, '\n').at(1);
  if (consumePrefix(second, "parent ")) details.parent = second;
  return details;
}

}  // namespace

std::string gitOutput(const fs::path& directory, std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), {"git", "--no-optional-locks"});
  // A git hook sets these, and they would turn a command in our own checkout on the user's.
  return outputOf({.arguments = std::move(arguments),
                   .directory = directory,
                   .environment = {{"GIT_DIR", std::nullopt},
                                   {"GIT_INDEX_FILE", std::nullopt},
                                   {"GIT_WORK_TREE", std::nullopt}}});
}

std::optional<std::string> tryGit(const fs::path& directory, std::vector<std::string> arguments) {
  try {
    return gitOutput(directory, std::move(arguments));
  } catch (const std::runtime_error&) {
    return std::nullopt;
  }
}

std::optional<std::string> resolveCommit(const fs::path& repository, const std::string& revision) {
  return tryGit(repository, {"rev-parse", "--verify", "--end-of-options", revision + "^{commit}"});
}

std::vector<fs::path> listFiles(const fs::path& directory,
                                const std::vector<std::string>& patterns) {
  std::vector<std::string> arguments{"ls-files",           "-z", "--cached", "--others",
                                     "--exclude-standard", "--"};
  arguments.insert(arguments.end(), patterns.begin(), patterns.end());
  const std::string names = tryGit(directory, arguments).value_or("");
  std::vector<fs::path> files;
  for (const std::string_view name : split(names, '\0')) {
    if (fs::is_regular_file(directory / name)) files.push_back(directory / name);
  }
  return files;
}

void describeWorkingTree(const fs::path& repository, Run& run) {
  run.commit = resolveCommit(repository, "HEAD").value_or("");
  run.commitDetails = detailsOfHead(repository);
  run.branch = tryGit(repository, {"branch", "--show-current"}).value_or("");
  const std::string status =
      tryGit(repository, {"status", "--porcelain", "-z", "--untracked-files=all"}).value_or("");
  run.dirty = std::ranges::any_of(split(status, '\0'), [](std::string_view entry) {
    return !entry.empty() && (!entry.starts_with("??") || entry.ends_with(".lean"));
  });
}

}  // namespace benchwarmer
