#include "runner/project/checkout.hpp"

#include <fmt/format.h>

#include "analysis/support/text.hpp"
#include "runner/project/git.hpp"
#include "runner/project/manifest.hpp"
#include "runner/project/toolchain.hpp"
#include "runner/system/process.hpp"
#include "runner/system/progress.hpp"
#include "runner/system/timings.hpp"

// Whatever must be downloaded is asked for in the user's repository, which has the credentials.
namespace benchwarmer {
namespace {

fs::path gitFolderOf(const fs::path& repository) {
  return repository / gitOutput(repository, {"rev-parse", "--git-common-dir"});
}

// Unlike a worktree, this leaves no mark in the user's repository.
void borrowObjects(const fs::path& repository, const fs::path& tree) {
  if (!fs::exists(tree / ".git")) {
    fs::create_directories(tree);
    gitOutput(tree, {"init", "--quiet", "--template="});
  }
  const fs::path theirs = gitFolderOf(repository);
  const fs::path ours = gitFolderOf(tree);
  writeFile(ours / "objects/info/alternates", (theirs / "objects").string() + "\n");
  fs::remove(ours / "shallow");
  if (fs::exists(theirs / "shallow")) fs::copy_file(theirs / "shallow", ours / "shallow");
  // Submodules may be named relative to the origin.
  if (const auto origin = tryGit(repository, {"config", "remote.origin.url"})) {
    gitOutput(tree, {"config", "remote.origin.url", *origin});
  }
}

// A partial clone lacks the files of most commits. A diff makes git fetch them, all in one request.
void fetchMissingBlobs(const fs::path& repository, const std::string& commit) {
  if (!tryGit(repository, {"config", "--get-regexp", R"(\.(promisor|partialclone)$)"})) return;
  const std::string nothing = gitOutput(repository, {"hash-object", "-t", "tree", "/dev/null"});
  gitOutput(repository, {"diff-tree", "-r", "--shortstat", nothing, commit});
}

// A file that cannot be had stays a pointer, since the build may well not need it.
void fillLfsFiles(const fs::path& repository, const fs::path& tree, const std::string& commit) {
  if (gitOutput(tree, {"ls-files", ":(attr:filter=lfs)"}).empty()) return;
  const std::string storage = tryGit(repository, {"config", "lfs.storage"}).value_or("lfs");
  gitOutput(tree, {"config", "lfs.storage", gitFolderOf(repository) / storage});
  tryGit(repository, {"lfs", "fetch", "origin", commit});
  tryGit(tree, {"lfs", "install", "--local", "--skip-repo"});
  tryGit(tree, {"lfs", "checkout"});
  const std::optional<std::string> files = tryGit(tree, {"lfs", "ls-files"});
  if (!files || files->find(" - ") != std::string::npos) {
    note(fmt::format("Some Git LFS files of {:.7} could not be fetched", commit));
  }
}

void checkOutTree(const fs::path& repository, const fs::path& tree, const std::string& commit);

bool holdsOrFetches(const fs::path& repository, const std::string& commit) {
  return fs::exists(repository / ".git") &&
         (resolveCommit(repository, commit) ||
          tryGit(repository, {"fetch", "--quiet", "--no-write-fetch-head", "origin", commit}));
}

void checkOutSubmodules(const fs::path& repository, const fs::path& tree) {
  if (!fs::exists(tree / ".gitmodules")) return;
  const std::string index = gitOutput(tree, {"ls-files", "--stage", "-z"});
  for (std::string_view entry : split(index, '\0')) {
    if (!consumePrefix(entry, "160000 ")) continue;
    const std::string commit(entry.substr(0, entry.find(' ')));
    const std::string path(entry.substr(entry.find('\t') + 1));
    if (holdsOrFetches(repository / path, commit)) {
      checkOutTree(repository / path, tree / path, commit);
    } else if (!tryGit(tree,
                       {"submodule", "update", "--init", "--recursive", "--force", "--", path})) {
      // What another commit left there must not pass for this one's.
      fs::remove_all(tree / path);
      fs::create_directory(tree / path);
      note(fmt::format("The submodule {} could not be fetched at {:.7}", path, commit));
    }
  }
}

void checkOutTree(const fs::path& repository, const fs::path& tree, const std::string& commit) {
  fetchMissingBlobs(repository, commit);
  borrowObjects(repository, tree);
  gitOutput(tree, {"-c", "filter.lfs.process=", "-c", "filter.lfs.smudge=", "-c",
                   "filter.lfs.required=false", "checkout", "--quiet", "--force",
                   "--no-recurse-submodules", "--detach", commit});
  // Forced twice, it also removes a submodule that this commit does not have.
  gitOutput(tree, {"clean", "--quiet", "--force", "--force", "-d", "--exclude=.lake"});
  fillLfsFiles(repository, tree, commit);
  checkOutSubmodules(repository, tree);
}

}  // namespace

void linkOutsidePackages(const Project& project, const Project& copy, const fs::path& slotFolder) {
  for (const fs::path& folder : readManifest(copy).localFolders) {
    const fs::path target = (copy.directory / folder / "").lexically_normal().parent_path();
    const fs::path source = project.directory / folder;
    if (!isWithin(target, slotFolder) || fs::exists(fs::symlink_status(target)) ||
        !fs::exists(source)) {
      continue;
    }
    fs::create_directories(target.parent_path());
    fs::create_directory_symlink(fs::canonical(source), target);
  }
}

Project placeOfCheckout(const Project& project, const std::string& slot) {
  Project copy = project;
  // As deep as the original, so that a dependency at "../name" has a place.
  copy.repository =
      fs::weakly_canonical(project.scratch() / slot / project.repository.relative_path());
  copy.directory = fs::weakly_canonical(copy.repository /
                                        project.directory.lexically_relative(project.repository));
  return copy;
}

Project checkOut(const Project& project, const std::string& commit, const std::string& slot) {
  const PhaseTimer timer(Phase::preparation);
  // Only a manifest says where the dependencies are, and Lake makes one where there is none.
  if (!fs::exists(project.directory / kManifestFile)) {
    runProcess({.arguments = {findToolchain(project).sysroot / "bin/lake", "env", "true"},
                .directory = project.directory});
  }
  Project copy = placeOfCheckout(project, slot);
  checkOutTree(project.repository, copy.repository, commit);
  if (!hasLakefile(copy.directory)) {
    throw std::runtime_error(
        fmt::format("the commit {:.7} does not hold this Lake project", commit));
  }
  copy.directory = fs::canonical(copy.directory);
  ignoreLakeFolder(copy.directory);
  const std::string manifest = readProjectFile(project, kManifestFile);
  if (!manifest.empty() && !fs::exists(copy.directory / kManifestFile)) {
    writeFile(copy.directory / kManifestFile, manifest);
  }
  linkOutsidePackages(project, copy, fs::canonical(project.scratch() / slot));
  return copy;
}

}  // namespace benchwarmer
