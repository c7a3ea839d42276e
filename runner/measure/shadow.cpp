#include "runner/measure/shadow.hpp"

#include <system_error>

#include "runner/measure/records.hpp"
#include "runner/project/checkout.hpp"
#include "runner/project/products.hpp"
#include "runner/system/timings.hpp"

namespace benchwarmer {
namespace {

void copyBuildFolder(const fs::path& from, const fs::path& to) {
  fs::create_directories(to);
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(from)) {
    if (!entry.is_regular_file() || !isWorthCopying(entry.path())) continue;
    copyProduct(entry.path(), to / entry.path().lexically_relative(from));
  }
}

}  // namespace

Shadow::Shadow(const Workspace& original)
    : original_(original),
      root_(fs::weakly_canonical(original.project.scratch() / "ahead")),
      workspace_(original) {
  const PhaseTimer timer(Phase::preparation);
  const Project& project = original.project;
  fs::remove_all(root_);
  fs::create_directories(original.library);
  workspace_.project = placeOfCheckout(project, "ahead");
  workspace_.library.clear();
  mirror(project.repository, workspace_.project.repository);
  if (workspace_.library.empty()) {
    throw std::runtime_error(
        "the work cannot be shared, since the project's buildDir lies outside its repository");
  }
  linkOutsidePackages(project, workspace_.project, root_);
  fs::create_directories(workspace_.project.scratch());
}

Shadow::~Shadow() {
  std::error_code leftForTheNext;
  fs::remove_all(root_, leftForTheNext);
}

std::string Shadow::sourcesDigest() const {
  std::string list;
  for (const auto& [path, hash] : sourceHashes_) list += path.native() + ' ' + hash + '\n';
  return hashSource(list);
}

void Shadow::mirror(const fs::path& from, const fs::path& to) {
  const Project& project = original_.project;
  const fs::path lakeFolder = project.directory / ".lake";
  const fs::path build = buildFolderOf(original_);
  fs::create_directories(to);
  for (const fs::directory_entry& entry : fs::directory_iterator(from)) {
    const fs::path& path = entry.path();
    const fs::path copy = to / path.filename();
    if (path == project.scratch()) continue;
    if (!entry.is_directory()) {
      mirrorFile(path, copy);
    } else if (fs::equivalent(path, build)) {
      copyBuildFolder(build, copy);
      workspace_.library = copy / original_.library.lexically_relative(build);
    } else if (path == lakeFolder / "config") {
      fs::copy(path, copy, fs::copy_options::recursive);
    } else if (isWithin(lakeFolder, path) || isWithin(build, path) ||
               !(from == lakeFolder || entry.is_symlink() ||
                 path.filename().native().starts_with('.') || fs::exists(path / ".git"))) {
      mirror(path, copy);
    } else {
      fs::create_directory_symlink(path, copy);
    }
  }
}

// Lake follows links to find out which module a file is, so a source must be a file of its own.
void Shadow::mirrorFile(const fs::path& file, const fs::path& copy) {
  const bool isSource = file.extension() == ".lean" || file.filename() == "lakefile.toml";
  if (!isSource || fs::is_symlink(file)) return fs::create_symlink(file, copy);
  fs::copy_file(file, copy);
  sourceHashes_[file.lexically_relative(original_.project.repository)] = hashSource(readFile(copy));
}

}  // namespace benchwarmer
