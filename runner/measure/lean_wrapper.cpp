#include "runner/measure/lean_wrapper.hpp"

#include <unistd.h>

#include <cstdlib>

#include "runner/measure/lean_call.hpp"
#include "runner/measure/measure_module.hpp"

namespace benchwarmer {
namespace {

constexpr const char* kSysrootVariable = "BENCHWARMER_WRAPPED_SYSROOT";
constexpr const char* kLibraryVariable = "BENCHWARMER_WRAPPED_LIBRARY";
constexpr const char* kRepositoryVariable = "BENCHWARMER_WRAPPED_REPOSITORY";
constexpr const char* kCaptureVariable = "BENCHWARMER_WRAPPED_CAPTURE";

fs::path pathIn(const char* variable) {
  const char* value = std::getenv(variable);
  return value == nullptr ? "" : value;
}

// A toolchain of links to the real one, but for `bin/lean`.
fs::path makeWrappedSysroot(const Workspace& workspace) {
  fs::path sysroot = workspace.project.scratch() / "sysroot";
  fs::remove_all(sysroot);
  fs::create_directories(sysroot / "bin");
  fs::create_symlink(fs::canonical("/proc/self/exe"), sysroot / "bin/lean");
  for (const char* folder : {"", "bin"}) {
    for (const fs::directory_entry& entry : fs::directory_iterator(workspace.sysroot / folder)) {
      const fs::path link = sysroot / folder / entry.path().filename();
      if (!fs::exists(link)) fs::create_symlink(entry.path(), link);
    }
  }
  return sysroot;
}

}  // namespace

Command wrappedLakeCommand(const Workspace& workspace, std::vector<std::string> arguments,
                           const fs::path& captureFolder) {
  Command lake = lakeCommand(workspace, std::move(arguments));
  lake.environment = {{"LAKE_OVERRIDE_LEAN", "true"},
                      {"LEAN_SYSROOT", makeWrappedSysroot(workspace)},
                      // Else Lake may restore a module from its artifact cache without calling us.
                      {"LAKE_CACHE_DIR", ""},
                      {kSysrootVariable, workspace.sysroot},
                      {kLibraryVariable, workspace.library},
                      {kRepositoryVariable, workspace.project.repository},
                      {kCaptureVariable, captureFolder}};
  return lake;
}

int runLeanWrapper(int argc, char** argv) {
  const fs::path sysroot = pathIn(kSysrootVariable);
  if (sysroot.empty()) throw std::runtime_error("this `lean` is only for benchwarmer's own builds");
  // Whatever the module's code starts should find the real toolchain.
  setenv("LEAN_SYSROOT", sysroot.c_str(), 1);
  unsetenv("LAKE_OVERRIDE_LEAN");
  std::string realLean = sysroot / "bin/lean";
  argv[0] = realLean.data();
  const LeanCall call{{.arguments = {argv, argv + argc}}};

  const fs::path captureFolder = pathIn(kCaptureVariable);
  const std::optional<std::string> olean = call.valueOf("-o");
  if (!call.source().empty() && !olean && !captureFolder.empty()) {
    saveLeanCall(call, captureFolder);
    return 0;
  }
  if (!call.source().empty() && olean) {
    const fs::path product =
        fs::weakly_canonical(*olean).lexically_relative(pathIn(kLibraryVariable));
    if (*product.begin() != "..") return measureModule(call, product, pathIn(kRepositoryVariable));
  }
  execv(argv[0], argv);
  throw std::system_error(errno, std::generic_category(), "cannot run " + realLean);
}

}  // namespace benchwarmer
