#include "runner/project/packages.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <string>

#include "analysis/report/units.hpp"
#include "runner/project/manifest.hpp"
#include "runner/project/toolchain.hpp"
#include "runner/system/process.hpp"
#include "runner/system/progress.hpp"
#include "runner/system/timings.hpp"

namespace benchwarmer {
namespace {

// Beside a second Mathlib come its download, often a second toolchain, and the project's own build.
constexpr double kRoomBesideMathlib = 4e9;

// One checkout's clones.
struct Packages {
  explicit Packages(const Project& project)
      : manifest(readManifest(project)),
        toolchain(pinnedToolchain(project.directory)),
        folder(
            (project.directory / manifest.packagesFolder / "").lexically_normal().parent_path()) {}

  Manifest manifest;
  std::string toolchain;
  fs::path folder;
};

// A clone that a checkout lacks, and another's clone of the same package, which is built otherwise.
struct WantedClone {
  fs::path place;
  fs::path model;
};

bool isBuiltAlike(const std::string& name, const Packages& ours, const Packages& theirs) {
  const fs::path clone = theirs.folder / ours.manifest.clones.at(name);
  if (ours.toolchain != theirs.toolchain || !fs::exists(clone / kManifestFile)) return false;
  Manifest needs = readManifestIn(clone);
  needs.revisions[name] = "";
  const auto revisionIn = [](const Packages& packages, const std::string& package) {
    const auto found = packages.manifest.revisions.find(package);
    return found == packages.manifest.revisions.end() ? "" : found->second;
  };
  return std::ranges::all_of(needs.revisions, [&](const auto& need) {
    return revisionIn(ours, need.first) == revisionIn(theirs, need.first);
  });
}

bool isOurs(const Project& project, const fs::path& path) {
  return isWithin(fs::weakly_canonical(path), fs::canonical(project.scratch()));
}

// Lake moves it to its revision. Build products would be stale, and are most of its size.
void copySources(const WantedClone& clone) {
  const TemporaryDirectory draft(clone.place.parent_path());
  Command copy{.arguments = {"cp", "-a", "--reflink=auto", "--target-directory", draft.path()}};
  for (const fs::directory_entry& entry : fs::directory_iterator(clone.model)) {
    if (entry.path().filename() != ".lake") copy.arguments.push_back(entry.path());
  }
  outputOf(copy);
  fs::rename(draft.path(), clone.place);
}

// The packages folder may be a link to another disk, which fs::rename cannot reach.
void moveClone(const fs::path& from, const fs::path& to) {
  outputOf({.arguments = {"mv", "--no-target-directory", from, to}});
}

double freeBytesAt(const fs::path& folder) {
  return static_cast<double>(fs::space(folder).available);
}

double bytesOf(const std::vector<WantedClone>& wanted) {
  double bytes = 0;
  for (const WantedClone& clone : wanted) bytes += bytesBelow(clone.model);
  return bytes;
}

bool isShortOfRoom(const Packages& ours, const std::vector<WantedClone>& wanted) {
  const double beside = ours.manifest.usesMathlib() ? kRoomBesideMathlib : 0;
  return !wanted.empty() && freeBytesAt(ours.folder) < bytesOf(wanted) + beside;
}

void provideClones(const Project& project, const Packages& ours, std::vector<WantedClone> wanted) {
  if (isShortOfRoom(ours, wanted)) {
    std::erase_if(wanted, [&](const WantedClone& clone) {
      if (!isOurs(project, clone.model)) return false;
      note(fmt::format("There is no room for two copies of {}, so the base gives up its own",
                       clone.place.filename().string()));
      fs::remove_all(clone.model / ".lake");
      moveClone(clone.model, clone.place);
      return true;
    });
    if (const double bytes = bytesOf(wanted); freeBytesAt(ours.folder) < bytes) {
      throw std::runtime_error(fmt::format(
          "that commit needs its own copy of the dependencies, about {}, and only {} is free. Make "
          "room, or remove {}, which Lake can fetch again",
          report::formatBytes(bytes), report::formatBytes(freeBytesAt(ours.folder)),
          wanted.front().model.parent_path().string()));
    }
  }
  for (const WantedClone& clone : wanted) copySources(clone);
}

// Those of our checkouts that an earlier command used and this one does not.
void dropIdleClones(const Project& project, const Packages& ours,
                    const std::vector<Packages>& donors) {
  const fs::path scratch = fs::canonical(project.scratch());
  const fs::path withSlot = ours.folder.lexically_relative(scratch);
  for (const fs::directory_entry& slot : fs::directory_iterator(scratch)) {
    const fs::path folder = slot.path() / withSlot.lexically_relative(*withSlot.begin());
    if (slot.is_directory() && folder != ours.folder &&
        std::ranges::count(donors, folder, &Packages::folder) == 0) {
      fs::remove_all(folder);
    }
  }
}

void dropUnlistedClones(const Packages& ours) {
  std::set<fs::path> listed;
  for (const auto& [name, clone] : ours.manifest.clones) listed.insert(ours.folder / clone);
  for (const fs::directory_entry& entry : fs::directory_iterator(ours.folder)) {
    if (entry.is_symlink() || !listed.contains(entry.path())) fs::remove_all(entry.path());
  }
}

}  // namespace

void supplyPackages(const Project& project, const Project& copy, std::vector<Project> donors) {
  const PhaseTimer timer(Phase::preparation);
  const Packages ours(copy);
  if (!isOurs(project, ours.folder.parent_path()) || isWithin(copy.directory, ours.folder)) return;
  if (fs::is_symlink(ours.folder) || ours.manifest.clones.empty()) fs::remove_all(ours.folder);
  if (ours.manifest.clones.empty()) return;
  donors.push_back(project);
  const std::vector<Packages> others(donors.begin(), donors.end());
  const Packages& users = others.back();
  fs::create_directories(ours.folder);
  if (ours.manifest.revisions == users.manifest.revisions && ours.toolchain == users.toolchain) {
    // The whole folder, since the project may not have cloned anything yet.
    fs::remove_all(ours.folder);
    fs::create_directories(users.folder);
    return fs::create_directory_symlink(users.folder, ours.folder);
  }
  dropUnlistedClones(ours);
  std::vector<WantedClone> wanted;
  for (const auto& entry : ours.manifest.clones) {
    const fs::path place = ours.folder / entry.second;
    const auto alike = std::ranges::find_if(
        others, [&](const Packages& other) { return isBuiltAlike(entry.first, ours, other); });
    const auto any = std::ranges::find_if(
        others, [&](const Packages& other) { return fs::exists(other.folder / entry.second); });
    if (alike != others.end()) {
      const fs::path shared = fs::canonical(alike->folder / entry.second);
      if (shared == place) continue;
      fs::remove_all(place);
      fs::create_directory_symlink(shared, place);
    } else if (any != others.end() && !fs::exists(place)) {
      wanted.push_back({place, fs::canonical(any->folder / entry.second)});
    }
  }
  if (isShortOfRoom(ours, wanted)) dropIdleClones(project, ours, others);
  provideClones(project, ours, std::move(wanted));
}

void handPackagesOver(const Project& copy, const Project& project) {
  const PhaseTimer timer(Phase::preparation);
  const Packages theirs(copy);
  const Packages ours(project);
  std::vector<WantedClone> wanted;
  for (const auto& [name, clone] : ours.manifest.clones) {
    const fs::path place = ours.folder / clone;
    const fs::path model = theirs.folder / clone;
    if (fs::exists(place) || !fs::exists(model) || !isOurs(project, model)) continue;
    fs::create_directories(ours.folder);
    if (isBuiltAlike(name, ours, theirs)) {
      // The link goes on our side, so that the project outlasts `benchwarmer clean`.
      moveClone(model, place);
      fs::create_directory_symlink(place, model);
    } else {
      wanted.push_back({place, model});
    }
  }
  provideClones(project, ours, std::move(wanted));
}

bool holdsPackages(const Project& project) {
  const Packages packages(project);
  return std::ranges::all_of(packages.manifest.clones, [&](const auto& entry) {
    return fs::exists(packages.folder / entry.second);
  });
}

}  // namespace benchwarmer
