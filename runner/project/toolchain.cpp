#include "runner/project/toolchain.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <future>
#include <system_error>
#include <vector>

#include "analysis/support/text.hpp"
#include "runner/system/process.hpp"

namespace benchwarmer {
namespace {

// Only the first is dropped: a later one is the user's own.
void dropFromSearchPath(const char* variable, const std::string& folder) {
  const char* value = std::getenv(variable);
  if (value == nullptr) return;
  std::vector<std::string_view> folders = split(value, ':');
  if (const auto found = std::ranges::find(folders, folder); found != folders.end()) {
    folders.erase(found);
    setenv(variable, fmt::to_string(fmt::join(folders, ":")).c_str(), 1);
  }
}

// Elan and `lake env` tie their children to one toolchain, which would override lean-toolchain.
void leaveOuterToolchain() {
  unsetenv("ELAN_TOOLCHAIN");
  const char* outer = std::getenv("LEAN_SYSROOT");
  if (outer == nullptr || std::getenv("LAKE") == nullptr) return;
  const fs::path sysroot = outer;
  dropFromSearchPath("PATH", sysroot / "bin");
  dropFromSearchPath("LD_LIBRARY_PATH", sysroot / "lib/lean");
  dropFromSearchPath("LD_LIBRARY_PATH", sysroot / "lib");
  for (const char* variable : {"LAKE", "LAKE_HOME", "LEAN", "LEAN_AR", "LEAN_CC", "LEAN_GITHASH",
                               "LEAN_PATH", "LEAN_SRC_PATH", "LEAN_SYSROOT"}) {
    unsetenv(variable);
  }
}

// Elan picks the toolchain by the folder that it is asked in.
std::string askLean(const Project& project, const std::string& flag) try {
  return outputOf({.arguments = {"lean", flag}, .directory = project.directory});
} catch (const std::system_error&) {
  throw std::runtime_error("`lean` is not on PATH: install Lean, usually through elan");
}

// Elan's `lean` is elan itself, under another name and in the same folder.
bool leanIsElan() {
  std::error_code missing;
  return fs::exists(fs::canonical(locateProgram("lean"), missing).replace_filename("elan"));
}

// "leanprover/lean4:v4.33.0" names 4.33.0, and "nightly-2026-07-01" 4.34.0-nightly-2026-07-01.
bool namesVersion(std::string_view pin, const std::string& version) {
  pin.remove_prefix(pin.rfind(':') + 1);
  consumePrefix(pin, "v");
  return pin == version || version.ends_with(fmt::format("-{}", pin));
}

}  // namespace

std::string pinnedToolchain(fs::path folder) {
  for (; !fs::exists(folder / "lean-toolchain"); folder = folder.parent_path()) {
    if (!folder.has_relative_path()) return "";
  }
  const std::string text = readFile(folder / "lean-toolchain");
  std::string_view pin = text;
  consumePrefix(pin, "\xEF\xBB\xBF");
  return std::string(trim(pin.substr(0, pin.find('\n'))));
}

Toolchain findToolchain(const Project& project) {
  leaveOuterToolchain();
  // Alone, since elan may have to install the toolchain first.
  Toolchain toolchain{fs::canonical(askLean(project, "--print-prefix"))};
  auto commit = std::async(std::launch::async, askLean, project, "--githash");
  const std::string version = askLean(project, "--short-version");
  toolchain.name = fmt::format("Lean {} ({:.7})", version, commit.get());
  const std::string pin = pinnedToolchain(project.directory);
  if (!leanIsElan() && !namesVersion(pin, version)) toolchain.unmetPin = shorten(pin, 200);
  return toolchain;
}

}  // namespace benchwarmer
