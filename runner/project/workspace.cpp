#include "runner/project/workspace.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "analysis/lean/source.hpp"
#include "analysis/support/text.hpp"
#include "runner/project/dependencies.hpp"
#include "runner/project/manifest.hpp"
#include "runner/project/products.hpp"
#include "runner/project/toolchain.hpp"
#include "runner/system/progress.hpp"
#include "runner/system/timings.hpp"
#include "storage/system/digest.hpp"

namespace benchwarmer {
namespace {

// Lake's entries start with "/" or "./". Any other colon is part of a folder's name.
std::vector<fs::path> readSearchPath(const Workspace& workspace, std::string_view text) {
  const std::string lines = replaceAll(replaceAll(text, ":/", "\n/"), ":./", "\n./");
  const fs::path leans = fs::weakly_canonical(workspace.sysroot / "lib/lean");
  const fs::path lakes = fs::weakly_canonical(workspace.sysroot / "src/lean");
  std::vector<fs::path> folders;
  for (const std::string_view entry : splitLines(lines)) {
    const fs::path folder = fs::weakly_canonical(workspace.project.directory / entry);
    if (!isWithin(folder, leans) && !isWithin(folder, lakes)) folders.push_back(folder);
  }
  return folders;
}

// A dependency may lie within the project, and the project within a dependency.
bool belongsToDependency(const Project& project, const Manifest& manifest, const fs::path& folder) {
  std::vector<fs::path> packages = manifest.localFolders;
  for (const auto& [name, clone] : manifest.clones) {
    packages.push_back(manifest.packagesFolder / clone);
  }
  return std::ranges::any_of(packages, [&](const fs::path& place) {
    const fs::path package = fs::weakly_canonical(project.directory / place);
    return isWithin(folder, package) &&
           !(isWithin(folder, project.directory) && isWithin(project.directory, package));
  });
}

// Of all that tells Lake where things are.
std::string digestOfLayout(const Workspace& workspace) {
  const fs::path& project = workspace.project.directory;
  const Manifest manifest = readManifest(workspace.project);
  std::vector<fs::path> packages = manifest.localFolders;
  packages.emplace_back(".");
  for (const auto& [name, clone] : manifest.clones) {
    packages.push_back(manifest.packagesFolder / clone);
  }
  std::string layout = fmt::format("{} {}", project.native(), workspace.sysroot.native());
  for (const fs::path& package : packages) {
    for (const char* name : {"lakefile.lean", "lakefile.toml", "lake-manifest.json"}) {
      const fs::path file = project / package / name;
      layout += fs::exists(file) ? readFile(file) : "-";
    }
  }
  return sha256(layout);
}

// Loading a project takes Lake most of a second, so its answer is kept.
std::string askLakeForPaths(Workspace& workspace) {
  const fs::path kept = workspace.project.directory / ".lake/benchwarmer.paths";
  std::string known = fs::exists(kept) ? readFile(kept) : "";
  workspace.hasSameLayout = known.starts_with(digestOfLayout(workspace));
  if (workspace.hasSameLayout) return known;
  Command ask = lakeCommand(workspace, {"env", "printenv", "LEAN_PATH", "LEAN_SRC_PATH"});
  ask.environment = {{"LEAN_PATH", std::nullopt}, {"LEAN_SRC_PATH", std::nullopt}};
  std::string output = outputOf(ask);
  writeFile(kept, digestOfLayout(workspace) + "\n" + output);
  return output;
}

Workspace loadWorkspace(const Project& project) {
  const PhaseTimer timer(Phase::environment);
  const Toolchain toolchain = findToolchain(project);
  Workspace workspace{project, toolchain.sysroot, toolchain.name, toolchain.unmetPin};
  const std::string output = askLakeForPaths(workspace);
  const std::vector<std::string_view> lines = splitLines(output);
  const std::vector<fs::path> libraries =
      readSearchPath(workspace, lines.size() < 2 ? "" : lines[lines.size() - 2]);
  if (libraries.empty()) throw std::runtime_error("Lake named no build folder");
  // Lake lists the dependencies first.
  workspace.library = libraries.back();
  workspace.dependencyLibraries.assign(libraries.begin(), libraries.end() - 1);
  const Manifest manifest = readManifest(project);
  for (const fs::path& folder : readSearchPath(workspace, lines.back())) {
    const bool foreign = belongsToDependency(project, manifest, folder);
    (foreign ? workspace.dependencySourceFolders : workspace.sourceFolders).push_back(folder);
  }
  for (const fs::path& folder : manifest.localFolders) ignoreLakeFolder(project.directory / folder);
  return workspace;
}

void runPreparation(const Project& project, const std::string& step) {
  note("Preparing: " + step);
  const ProcessResult result = runProcess({.arguments = {"sh", "-c", step},
                                           .directory = project.directory,
                                           .out = Output::toStderr,
                                           .err = Output::toStderr});
  if (result.exitCode != 0) {
    throw std::runtime_error(fmt::format("`{}` failed with exit code {}", step, result.exitCode));
  }
}

}  // namespace

Command lakeCommand(const Workspace& workspace, std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), workspace.sysroot / "bin/lake");
  return {.arguments = std::move(arguments), .directory = workspace.project.directory};
}

std::optional<fs::path> findSource(const std::vector<fs::path>& folders,
                                   const std::string& module) {
  const std::string name = lean::relativePathOf(module) + ".lean";
  for (const fs::path& folder : folders) {
    if (fs::exists(folder / name)) return folder / name;
  }
  return std::nullopt;
}

bool isDependencyModule(const Workspace& workspace, const std::string& module) {
  return !findSource(workspace.sourceFolders, module) &&
         findSource(workspace.dependencySourceFolders, module);
}

fs::path buildFolderOf(const Workspace& workspace) {
  const fs::path libraries =
      workspace.library.filename() == "lean" ? workspace.library.parent_path() : workspace.library;
  return libraries.parent_path();
}

fs::path oleanOf(const Workspace& workspace, const std::string& module) {
  return workspace.library / (lean::relativePathOf(module) + ".olean");
}

std::string moduleNameAt(const fs::path& olean, const fs::path& library) {
  return lean::moduleNameOf(olean.lexically_relative(library).replace_extension().native());
}

Workspace prepareWorkspace(const Project& project, bool offline, Reach reach, OwnCache own) {
  showProgress("Loading the Lake project");
  Workspace workspace = loadWorkspace(project);
  if (!workspace.unmetToolchain.empty()) {
    note(fmt::format("The project asks for {}, but elan is not installed, so {} is used",
                     workspace.unmetToolchain, workspace.toolchain));
  }
  const PhaseTimer timer(Phase::preparation);
  putProductsBack(workspace);
  if (!offline && own == OwnCache::fetch) fetchOwnCache(workspace);
  // The project's own commands may build any of its files.
  const bool hasCommands = !project.config.prepare.empty() || !project.config.benchmarks.empty();
  if (!offline && (reach == Reach::anyFile || hasCommands)) fetchCacheForAllFiles(workspace);
  for (const std::string& step : project.config.prepare) runPreparation(project, step);
  prepareDependencies(workspace, offline);
  return workspace;
}

}  // namespace benchwarmer
