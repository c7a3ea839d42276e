#include "runner/project/workspace.hpp"

#include <fmt/format.h>

#include <set>

#include "analysis/lean/source.hpp"
#include "analysis/support/text.hpp"
#include "runner/project/git.hpp"
#include "runner/project/manifest.hpp"
#include "runner/system/progress.hpp"
#include "runner/system/timings.hpp"
#include "storage/system/digest.hpp"

namespace benchwarmer {
namespace {

// Elan picks the toolchain by the folder that it is asked in.
std::string askLean(const Project& project, const std::string& flag) try {
  return outputOf({.arguments = {"lean", flag}, .directory = project.directory});
} catch (const std::system_error&) {
  throw std::runtime_error("`lean` is not on PATH: install Lean, usually through elan");
}

Workspace loadWorkspace(const Project& project) {
  const PhaseTimer timer(Phase::environment);
  Workspace workspace{project, fs::canonical(askLean(project, "--print-prefix"))};
  workspace.toolchain = fmt::format("Lean {} ({:.7})", askLean(project, "--short-version"),
                                    askLean(project, "--githash"));
  Command ask = lakeCommand(workspace, {"env", "printenv", "LEAN_PATH"});
  ask.environment["LEAN_PATH"] = std::nullopt;
  const std::string output = outputOf(ask);
  // Lake lists the dependencies, then the project, then Lean's own library.
  for (const std::string_view entry : split(splitLines(output).back(), ':')) {
    const fs::path library = fs::weakly_canonical(project.directory / entry);
    if (entry.empty() || library == fs::weakly_canonical(workspace.sysroot / "lib/lean")) continue;
    workspace.library = library;
  }
  if (workspace.library.empty()) throw std::runtime_error("Lake named no build folder");
  return workspace;
}

void runPreparation(const std::string& description, Command command) {
  note("Preparing: " + description);
  command.out = command.err = Output::toStderr;
  if (const int exitCode = runProcess(command).exitCode; exitCode != 0) {
    throw std::runtime_error(fmt::format("`{}` failed with exit code {}", description, exitCode));
  }
}

// Targets for what the project's files import from its dependencies.
std::vector<std::string> importedDependencies(const Project& project, const Manifest& manifest) {
  std::vector<fs::path> packages = manifest.localFolders;
  for (const auto& [name, revision] : manifest.revisions) {
    packages.push_back(manifest.packagesFolder / lean::relativePathOf(name));
  }
  std::set<std::string> imported;
  for (const fs::path& file : listFiles(project.directory, {"*.lean"})) {
    for (const Import& import : lean::readHeader(readFile(file)).imports) {
      imported.insert(import.module);
    }
  }
  std::vector<std::string> targets;
  for (const std::string& module : imported) {
    const std::string source = lean::relativePathOf(module) + ".lean";
    const auto holdsIt = [&](const fs::path& package) {
      return fs::exists(project.directory / package / source);
    };
    if (std::ranges::any_of(packages, holdsIt)) targets.push_back("+" + module);
  }
  return targets;
}

void fetchMathlibCache(const Workspace& workspace, const Manifest& manifest) {
  // Even with nothing to fetch, `cache get` takes many seconds.
  const fs::path stamp = workspace.project.directory / manifest.packagesFolder /
                         "mathlib/.lake/build/benchwarmer-fetched";
  const std::string fetched =
      sha256(workspace.toolchain + readProjectFile(workspace.project, kManifestFile));
  if (fs::exists(stamp) && readFile(stamp) == fetched) return;
  runPreparation("lake exe cache get", lakeCommand(workspace, {"exe", "cache", "get"}));
  writeFile(stamp, fetched);
}

}  // namespace

Command lakeCommand(const Workspace& workspace, std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), workspace.sysroot / "bin/lake");
  return {.arguments = std::move(arguments), .directory = workspace.project.directory};
}

Workspace prepareWorkspace(const Project& project, bool offline) {
  showProgress("Loading the Lake project");
  Workspace workspace = loadWorkspace(project);
  const PhaseTimer timer(Phase::preparation);
  const Manifest manifest = readManifest(project);
  for (const fs::path& folder : manifest.localFolders) ignoreLakeFolder(project.directory / folder);
  if (manifest.usesMathlib() && !offline) fetchMathlibCache(workspace, manifest);
  for (const std::string& step : project.config.prepare) {
    runPreparation(step, {.arguments = {"sh", "-c", step}, .directory = project.directory});
  }
  if (manifest.revisions.empty()) return workspace;
  std::vector<std::string> targets = importedDependencies(project, manifest);
  if (targets.empty()) return workspace;
  // Any that this misses or fails on is built, or reported, by the measured build. None is billed.
  showProgress("Building dependencies");
  targets.insert(targets.begin(), "build");
  Command build = lakeCommand(workspace, targets);
  build.err = Output::merge;
  build.onLine = [](std::string_view line) { showProgress("Dependencies: " + shorten(line, 100)); };
  runProcess(build);
  return workspace;
}

void removeBuildProducts(const Workspace& workspace) {
  for (const char* extension : {".olean", ".trace"}) {
    for (const fs::path& product : filesBelow(workspace.library, extension)) fs::remove(product);
  }
}

}  // namespace benchwarmer
