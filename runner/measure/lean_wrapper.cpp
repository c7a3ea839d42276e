#include "runner/measure/lean_wrapper.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>

#include "analysis/support/text.hpp"
#include "runner/measure/compiler_steps.hpp"
#include "runner/measure/deferral.hpp"
#include "runner/measure/lean_call.hpp"
#include "runner/measure/measure_module.hpp"
#include "runner/measure/toolchain_check.hpp"
#include "runner/project/lake.hpp"

namespace benchwarmer {
namespace {

constexpr const char* kSysrootVariable = "BENCHWARMER_WRAPPED_SYSROOT";
constexpr const char* kLibraryVariable = "BENCHWARMER_WRAPPED_LIBRARY";
constexpr const char* kRepositoryVariable = "BENCHWARMER_WRAPPED_REPOSITORY";
constexpr const char* kCaptureVariable = "BENCHWARMER_WRAPPED_CAPTURE";
constexpr const char* kBuildVariable = "BENCHWARMER_WRAPPED_BUILD";
constexpr const char* kPathVariable = "BENCHWARMER_WRAPPED_PATH";
constexpr const char* kCompilerVariable = "BENCHWARMER_WRAPPED_CC";

// Those that a lakefile's own targets are likely to call.
constexpr std::array<std::string_view, 6> kCompilers{"cc", "c++", "gcc", "g++", "clang", "clang++"};
// Our name where we stand in for the compiler that Lake uses on Lean's own C.
constexpr std::string_view kLeansCompiler = "lean-cc";

fs::path pathIn(const char* variable) {
  const char* value = std::getenv(variable);
  return value == nullptr ? "" : value;
}

// A toolchain of links to the real one, but for `bin/lean` and the C compiler that it may hold.
fs::path makeWrappedSysroot(const Workspace& workspace) {
  fs::path sysroot = workspace.project.scratch() / "sysroot";
  fs::remove_all(sysroot);
  fs::create_directories(sysroot / "bin");
  fs::create_symlink(fs::canonical("/proc/self/exe"), sysroot / "bin/lean");
  if (fs::exists(workspace.sysroot / "bin/clang")) {
    fs::create_symlink(fs::canonical("/proc/self/exe"), sysroot / "bin/clang");
  }
  for (const char* folder : {"", "bin"}) {
    for (const fs::directory_entry& entry : fs::directory_iterator(workspace.sysroot / folder)) {
      const fs::path link = sysroot / folder / entry.path().filename();
      if (!fs::exists(link)) fs::create_symlink(entry.path(), link);
    }
  }
  return sysroot;
}

// Lake takes LEAN_CC, else the toolchain's own clang, else CC, else `cc` from PATH.
void wrapCompilers(const Workspace& workspace, const fs::path& folder, Command& lake) {
  const auto standIn = [&](std::string_view name) {
    fs::create_directories(folder);
    fs::create_symlink(fs::canonical("/proc/self/exe"), folder / name);
    return folder / name;
  };
  const std::string path = pathIn("PATH");
  for (const std::string_view name : kCompilers) {
    const auto holdsIt = [&](std::string_view entry) { return fs::exists(fs::path(entry) / name); };
    if (std::ranges::any_of(split(path, ':'), holdsIt)) standIn(name);
  }
  // PATH cannot hold a folder with a colon in its name, but it can hold one from where Lake runs.
  const bool isNameable = folder.native().find(':') == std::string::npos;
  const fs::path entry = isNameable ? folder : folder.lexically_relative(lake.directory);
  lake.environment["PATH"] = entry.native() + ":" + path;
  lake.environment[kPathVariable] = path;
  lake.environment[kBuildVariable] = buildFolderOf(workspace);
  const char* chosen = !pathIn("LEAN_CC").empty() ? "LEAN_CC" : "CC";
  if (pathIn(chosen).empty()) return;
  lake.environment[kCompilerVariable] = fmt::format("{}={}", chosen, pathIn(chosen).native());
  lake.environment[chosen] = standIn(kLeansCompiler);
}

// Whatever a module's code or a compiler starts should find the real toolchain.
void restoreEnvironment(const fs::path& sysroot) {
  setenv("LEAN_SYSROOT", sysroot.c_str(), 1);
  setenv("PATH", pathIn(kPathVariable).c_str(), 1);
  unsetenv("LAKE_OVERRIDE_LEAN");
  const std::string compiler = pathIn(kCompilerVariable);
  const size_t equals = compiler.find('=');
  if (equals == std::string::npos) return;
  setenv(compiler.substr(0, equals).c_str(), compiler.substr(equals + 1).c_str(), 1);
}

int runCompiler(std::vector<std::string> arguments, const fs::path& sysroot) {
  const fs::path called = arguments[0];
  const std::string compiler = pathIn(kCompilerVariable);
  if (called.filename() == kLeansCompiler) {
    arguments[0] = compiler.substr(compiler.find('=') + 1);
  } else if (called.parent_path().filename() == "bin") {
    arguments[0] = sysroot / "bin" / called.filename();
  } else {
    arguments[0] = called.filename();
  }
  return measureCompiler(arguments, pathIn(kBuildVariable));
}

int buildForLake(const LeanCall& call, const ModulePlace& place) {
  if (deferIfMarked(call, place.olean)) return 0;
  const auto [record, result] = measureModule(call, place);
  writeDraft(place.olean, record);
  fmt::print(stdout, "{}", result.out);
  fmt::print(stderr, "{}", result.err);
  return result.exitCode;
}

int runLean(std::vector<std::string> arguments, const fs::path& sysroot) {
  arguments[0] = sysroot / "bin/lean";
  const LeanCall call{{.arguments = arguments}, pluginIn(pathIn(kBuildVariable))};
  const fs::path captureFolder = pathIn(kCaptureVariable);
  const fs::path library = pathIn(kLibraryVariable);
  const std::optional<std::string> olean = call.valueOf("-o");
  if (!call.source().empty() && !olean && !captureFolder.empty()) {
    saveLeanCall(call, captureFolder);
    return 0;
  }
  if (!call.source().empty() && olean &&
      *fs::weakly_canonical(*olean).lexically_relative(library).begin() != "..") {
    return buildForLake(call, {fs::weakly_canonical(*olean), library, pathIn(kRepositoryVariable)});
  }
  std::vector<char*> argv;
  argv.reserve(arguments.size() + 1);
  for (std::string& argument : arguments) argv.push_back(argument.data());
  argv.push_back(nullptr);
  execv(argv[0], argv.data());
  throw std::system_error(errno, std::generic_category(), "cannot run " + arguments[0]);
}

}  // namespace

Command wrappedLakeCommand(const Workspace& workspace, std::vector<std::string> arguments,
                           const fs::path& captureFolder) {
  Command lake = lakeCommand(workspace, std::move(arguments));
  const fs::path sysroot = makeWrappedSysroot(workspace);
  lake.environment = {{"LAKE_OVERRIDE_LEAN", "true"},
                      {"LEAN_SYSROOT", sysroot},
                      {kSysrootVariable, workspace.sysroot},
                      {kLibraryVariable, workspace.library},
                      {kRepositoryVariable, workspace.project.repository},
                      {kCaptureVariable, captureFolder}};
  isolateArtifactCache(workspace, lake);
  wrapCompilers(workspace, sysroot / "compilers", lake);
  return lake;
}

bool isWrapperName(const fs::path& program) {
  const std::string name = program.filename();
  return name == "lean" || name == kLeansCompiler || std::ranges::count(kCompilers, name) > 0;
}

int runWrapper(const std::vector<std::string>& arguments) {
  const fs::path sysroot = pathIn(kSysrootVariable);
  if (sysroot.empty()) {
    throw std::runtime_error("this program is only for benchwarmer's own builds");
  }
  restoreEnvironment(sysroot);
  return fs::path(arguments[0]).filename() == "lean" ? runLean(arguments, sysroot)
                                                     : runCompiler(arguments, sysroot);
}

}  // namespace benchwarmer
