#include "runner/project/dependencies.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "analysis/formats/lake_output.hpp"
#include "analysis/lean/source.hpp"
#include "analysis/report/units.hpp"
#include "runner/project/git.hpp"
#include "runner/project/lake.hpp"
#include "runner/project/manifest.hpp"
#include "runner/project/products.hpp"
#include "runner/system/progress.hpp"

namespace benchwarmer {
namespace {

// The modules of dependencies that these files import, directly or through the project's own.
std::vector<std::string> importedDependencies(const Workspace& workspace,
                                              std::vector<fs::path> files) {
  std::set<std::string> seen;
  std::vector<std::string> modules;
  while (!files.empty()) {
    const lean::Header header = lean::readHeader(readFile(files.back()));
    files.pop_back();
    for (const Import& import : header.imports) {
      if (!seen.insert(import.module).second) continue;
      if (const auto source = findSource(workspace.sourceFolders, import.module)) {
        files.push_back(*source);
      } else if (findSource(workspace.dependencySourceFolders, import.module)) {
        modules.push_back(import.module);
      }
    }
  }
  return modules;
}

// Mathlib's cache covers Mathlib and the packages that it needs.
std::vector<fs::path> foldersInMathlibCache(const Workspace& workspace) {
  const std::optional<fs::path> root = findSource(workspace.dependencySourceFolders, "Mathlib");
  if (!root) return {};
  std::vector<fs::path> folders{root->parent_path()};
  const fs::path packages =
      workspace.project.directory / readManifest(workspace.project).packagesFolder;
  for (const auto& [name, clone] : readManifestIn(folders[0]).clones) {
    folders.push_back(packages / clone);
  }
  return folders;
}

struct CacheGap {
  std::vector<std::string> modules;  // That the cache covers, and that Lake cannot vouch for.
  bool isCertain = false;  // One is out of date. Else they may only be waiting for another job.
};

CacheGap findCacheGap(const Workspace& workspace, const std::vector<std::string>& imports) {
  const std::vector<fs::path> covered = foldersInMathlibCache(workspace);
  CacheGap gap;
  for (const auto& [name, outcome] : surveyTargets(workspace, moduleTargets(imports)).jobs) {
    if (outcome == JobOutcome::upToDate || !isModuleName(name) || !findSource(covered, name)) {
      continue;
    }
    gap.modules.push_back(name);
    gap.isCertain |= outcome == JobOutcome::failed;
  }
  return gap;
}

int runCacheTool(const Workspace& workspace, const std::string& verb, const CacheGap& gap) {
  note(fmt::format("Preparing: lake exe cache {}, for {}", verb,
                   report::counted(gap.modules.size(), "module")));
  Command tool = lakeCommand(workspace, {"exe", "cache", verb});
  tool.arguments.insert(tool.arguments.end(), gap.modules.begin(), gap.modules.end());
  tool.out = tool.err = Output::toStderr;
  return runProcess(std::move(tool)).exitCode;
}

// The tool exits with 0 when files are missing, and takes some stale files for fresh ones. So Lake
// is asked whether it worked, and no mark is left that could outlive the truth.
void fetchMathlibCache(const Workspace& workspace, const std::vector<std::string>& imports) {
  if (imports.empty() || !readManifest(workspace.project).usesMathlib()) return;
  CacheGap gap = findCacheGap(workspace, imports);
  if (gap.modules.empty()) return;
  int exitCode = runCacheTool(workspace, "get", gap);
  gap = findCacheGap(workspace, imports);
  if (gap.modules.empty() || (exitCode == 0 && !gap.isCertain)) return;
  // With the mark, it downloads and unpacks even what it believes to be there.
  exitCode = runCacheTool(workspace, "get!", gap);
  gap = findCacheGap(workspace, imports);
  if (gap.modules.empty()) return;
  if (exitCode != 0) {
    throw std::runtime_error(fmt::format(
        "`lake exe cache get` failed twice, with exit code {}. To build Mathlib instead, pass "
        "--offline",
        exitCode));
  }
  note(fmt::format("Mathlib's cache is incomplete, which leaves up to {} to build here",
                   report::counted(gap.modules.size(), "module")));
}

// Spares asking Lake. If it is wrong, a dependency is built beside the project's modules. That
// would do for any but Mathlib, which must be fetched.
bool seemsReady(const Workspace& workspace) {
  if (!workspace.hasSameLayout || readManifest(workspace.project).usesMathlib()) return false;
  std::vector<fs::path> files;
  for (const fs::path& olean : builtModules(workspace)) {
    const auto source = findSource(workspace.sourceFolders, moduleNameAt(olean, workspace.library));
    if (source) files.push_back(*source);
  }
  const auto isBuilt = [&](const std::string& module) {
    return std::ranges::any_of(workspace.dependencyLibraries, [&](const fs::path& library) {
      return fs::exists(library / (lean::relativePathOf(module) + ".olean"));
    });
  };
  return !files.empty() && std::ranges::all_of(importedDependencies(workspace, files), isBuilt);
}

}  // namespace

void fetchCacheForAllFiles(const Workspace& workspace) try {
  if (!readManifest(workspace.project).usesMathlib()) return;
  const std::vector<fs::path> files = listFiles(workspace.project.directory, {"*.lean"});
  fetchMathlibCache(workspace, importedDependencies(workspace, files));
} catch (const UnknownTarget& error) {
  note(fmt::format("Mathlib's cache is fetched only for the targets. {}", error.what()));
}

void fetchOwnCache(const Workspace& workspace) {
  if (readManifest(workspace.project).name != "mathlib") return;
  const std::vector<std::string>& targets = workspace.project.config.targets;
  // A build that was measured is worth more than any cache.
  if (filesBelow(workspace.library, ".bench").size() * 2 > builtModules(workspace).size() ||
      surveyTargets(workspace, targets).exitCode == 0) {
    return;
  }
  // The tool would write into files that this build shares with the user's.
  fs::create_directories(workspace.library);
  const TemporaryDirectory aside(workspace.library.parent_path());
  fs::rename(workspace.library, aside.path() / "library");
  note("Preparing: lake exe cache get");
  Command tool = lakeCommand(workspace, {"exe", "cache", "get"});
  const auto isModule = [&](const std::string& target) {
    return findSource(workspace.sourceFolders, target).has_value();
  };
  if (std::ranges::all_of(targets, isModule)) {
    tool.arguments.insert(tool.arguments.end(), targets.begin(), targets.end());
  }
  tool.out = tool.err = Output::toStderr;
  if (runProcess(std::move(tool)).exitCode == 0) return;
  note("The cache could not be fetched, so the base starts from the build that there is");
  fs::remove_all(workspace.library);
  fs::rename(aside.path() / "library", workspace.library);
}

void prepareDependencies(const Workspace& workspace, bool offline) {
  if (workspace.dependencySourceFolders.empty() || seemsReady(workspace)) return;
  const LakeLog survey = surveyTargets(workspace, workspace.project.config.targets);
  // Lake's list stops at a library that waits for some other job, so the headers are read too.
  std::vector<fs::path> files;
  std::set<std::string> needed;
  for (const auto& [name, outcome] : survey.jobs) {
    if (outcome == JobOutcome::upToDate || !isModuleName(name)) continue;
    if (const auto source = findSource(workspace.sourceFolders, name)) files.push_back(*source);
    if (isDependencyModule(workspace, name)) needed.insert(name);
  }
  for (const std::string& module : importedDependencies(workspace, std::move(files))) {
    needed.insert(module);
  }
  std::vector<std::string> imports(needed.begin(), needed.end());
  std::erase_if(imports, [&](const std::string& module) { return survey.isUpToDate(module); });
  if (imports.empty()) return;
  try {
    if (!offline) fetchMathlibCache(workspace, imports);
    showProgress("Building dependencies");
    buildTargets(workspace, restoringLakeCommand(workspace), moduleTargets(imports));
  } catch (const UnknownTarget&) {
    // An import that no library holds. The measured build reports it, as it does any failure here.
  }
}

}  // namespace benchwarmer
