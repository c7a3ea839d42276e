#include "runner/measure/plugins.hpp"

#include <fmt/format.h>

#include <cstdlib>
#include <string>

#include "storage/system/digest.hpp"
#include "storage/system/file_lock.hpp"

namespace benchwarmer {

fs::path buildPlugin(const LeanCall& call, std::string_view name, std::string_view source) {
  const fs::path compiler = call.command.arguments.at(0);
  const fs::path tools = compiler.parent_path();
  const std::string key = sha256(outputOf({.arguments = {compiler, "--githash"}}).append(source));
  // Lean finds a plugin's entry point by the name of its file.
  const fs::path folder = call.plugin.parent_path() / "plugins" / key.substr(0, 16);
  fs::path plugin = folder / fmt::format("{}.so", name);
  fs::create_directories(folder);
  const FileLock lock(folder / "lock", [] {});
  if (fs::exists(plugin)) return plugin;

  const TemporaryDirectory work;
  const std::string file = fmt::format("{}.lean", name);
  writeFile(work.path() / file, source);
  outputOf({.arguments = {compiler, file, "-c", "plugin.c"},
            .directory = work.path(),
            .err = Output::merge});
  // Some builds of `leanc` look for their C compiler on PATH.
  outputOf({.arguments = {tools / "leanc", "-DLEAN_EXPORTING", "-shared", "-fPIC", "plugin.c", "-o",
                          "plugin.so"},
            .directory = work.path(),
            .environment = {{"PATH", fmt::format("{}:{}", std::getenv("PATH"), tools.native())}}});
  writeFile(plugin, readFile(work.path() / "plugin.so"));
  return plugin;
}

}  // namespace benchwarmer
