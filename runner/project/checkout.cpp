#include "runner/project/checkout.hpp"

#include <fmt/format.h>

#include "runner/project/git.hpp"
#include "runner/project/manifest.hpp"
#include "runner/system/process.hpp"
#include "runner/system/timings.hpp"

namespace benchwarmer {
namespace {

// Unlike a worktree, this leaves no mark in the user's repository.
void borrowObjects(const fs::path& repository, const fs::path& tree) {
  const fs::path common = repository / gitOutput(repository, {"rev-parse", "--git-common-dir"});
  if (!fs::exists(tree / ".git")) {
    fs::create_directories(tree);
    gitOutput(tree, {"init", "--quiet", "--template="});
  }
  writeFile(tree / ".git/objects/info/alternates", (common / "objects").string() + "\n");
  fs::remove(tree / ".git/shallow");
  if (fs::exists(common / "shallow")) fs::copy_file(common / "shallow", tree / ".git/shallow");
  // Submodules may be named relative to the origin.
  if (const auto origin = tryGit(repository, {"config", "remote.origin.url"})) {
    gitOutput(tree, {"config", "remote.origin.url", *origin});
  }
}

// Lake would move shared packages to other revisions, so a checkout that differs gets a copy.
void sharePackages(const Project& project, const Project& copy) {
  const Manifest theirs = readManifest(project);
  const Manifest ours = readManifest(copy);
  const fs::path source = project.directory / theirs.packagesFolder;
  const fs::path target = copy.directory / ours.packagesFolder;
  if (fs::is_symlink(target)) fs::remove(target);
  if (fs::exists(target) || ours.revisions.empty()) return;
  fs::create_directories(target.parent_path());
  if (ours.revisions == theirs.revisions &&
      readProjectFile(project, "lean-toolchain") == readProjectFile(copy, "lean-toolchain")) {
    fs::create_directories(source);
    fs::create_directory_symlink(source, target);
  } else if (fs::exists(source)) {
    outputOf({.arguments = {"cp", "-a", "--reflink=auto", fs::canonical(source), target}});
  }
}

// A local dependency outside the repository is not in the commit, so both sides share it.
void linkOutsidePackages(const Project& project, const Project& copy, const fs::path& slotFolder) {
  for (const fs::path& folder : readManifest(copy).localFolders) {
    const fs::path target = (copy.directory / folder / "").lexically_normal().parent_path();
    const fs::path source = project.directory / folder;
    const bool withinSlot = *target.lexically_relative(slotFolder).begin() != "..";
    if (!withinSlot || fs::exists(fs::symlink_status(target)) || !fs::exists(source)) continue;
    fs::create_directories(target.parent_path());
    fs::create_directory_symlink(fs::canonical(source), target);
  }
}

}  // namespace

Project checkOut(const Project& project, const std::string& commit, const std::string& slot) {
  const PhaseTimer timer(Phase::preparation);
  // Only a manifest says where the dependencies are, and Lake makes one where there is none.
  if (!fs::exists(project.directory / kManifestFile)) {
    runProcess({.arguments = {"lake", "env", "true"}, .directory = project.directory});
  }
  const fs::path slotFolder = project.scratch() / slot;
  Project copy = project;
  // As deep as the original, so that a dependency at "../name" has a place.
  copy.repository = fs::weakly_canonical(slotFolder / project.repository.relative_path());
  copy.directory = fs::weakly_canonical(copy.repository /
                                        project.directory.lexically_relative(project.repository));
  borrowObjects(project.repository, copy.repository);
  gitOutput(copy.repository, {"checkout", "--quiet", "--force", "--detach", commit});
  gitOutput(copy.repository, {"clean", "--quiet", "--force", "-d", "--exclude=.lake"});
  if (fs::exists(copy.repository / ".gitmodules")) {
    gitOutput(copy.repository, {"submodule", "update", "--quiet", "--init", "--recursive"});
  }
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
  sharePackages(project, copy);
  linkOutsidePackages(project, copy, fs::canonical(slotFolder));
  return copy;
}

}  // namespace benchwarmer
