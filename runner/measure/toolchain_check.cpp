#include "runner/measure/toolchain_check.hpp"

#include <fmt/format.h>

#include "analysis/lean/costs.hpp"
#include "analysis/lean/known_cost.hpp"
#include "analysis/lean/messages.hpp"
#include "analysis/lean/plugin.hpp"
#include "analysis/support/text.hpp"
#include "runner/measure/lean_call.hpp"
#include "runner/measure/plugins.hpp"
#include "runner/system/progress.hpp"
#include "runner/system/timings.hpp"

namespace benchwarmer {
namespace {

Detail measureKnownCost(const Workspace& workspace, const fs::path& plugin) {
  const TemporaryDirectory folder;
  const std::string_view source = lean::sourceOfKnownCost();
  writeFile(folder.path() / "Known.lean", source);
  const LeanCall call{
      {.arguments = {workspace.sysroot / "bin/lean", "Known.lean", "-i", "Known.ilean", "--json"},
       .directory = folder.path()},
      plugin};
  const ProcessResult result = call.run({call.profilerFlags("profile.json", Clock::heartbeats)});
  if (result.exitCode != 0) {
    throw std::runtime_error(fmt::format("it failed under the profiler. {}{}",
                                         lean::readErrors(result.out, "Known.lean"),
                                         shorten(trim(result.err), 300)));
  }
  Module module;
  lean::addHeartbeats(
      module, lean::attribute(
                  lean::readProfile(readFile(folder.path() / "profile.json"), Clock::heartbeats),
                  lean::readIlean(readFile(folder.path() / "Known.ilean")), {source}));
  if (const std::optional<Detail> found = lean::judgeKnownCost(module)) return *found;
  throw std::runtime_error(
      fmt::format("it came out wrong, at {:.0f} heartbeats.", *module.heartbeats));
}

Detail findDetail(const Workspace& workspace, const fs::path& plugin) {
  const PhaseTimer timer(Phase::preparation);
  showProgress("Checking " + workspace.toolchain);
  fs::create_directories(plugin.parent_path());
  try {
    const LeanCall call{{.arguments = {workspace.sysroot / "bin/lean"}}, plugin};
    writeFile(plugin, readFile(buildPlugin(call, lean::kPluginName, lean::kPluginSource)));
    if (measureKnownCost(workspace, plugin) == Detail::declarations) return Detail::declarations;
  } catch (const std::exception& error) {
    detail(fmt::format("Our plugin does not work with this Lean: {}", error.what()));
  }
  fs::remove(plugin);
  try {
    return measureKnownCost(workspace, plugin);
  } catch (const std::exception& error) {
    throw std::runtime_error(
        fmt::format("This version of Benchwarmer cannot measure {}. When it tried a small file of "
                    "known cost, {}",
                    workspace.toolchain, error.what()));
  }
}

}  // namespace

fs::path pluginIn(const fs::path& buildFolder) {
  return buildFolder / "benchwarmer" / fmt::format("{}.so", lean::kPluginName);
}

Detail checkToolchain(const Workspace& workspace) {
  const fs::path plugin = pluginIn(buildFolderOf(workspace));
  const fs::path stamp = plugin.parent_path() / "toolchain";
  const auto stampFor = [&](Detail found) {
    return fmt::format("{}, method {}, detail {}, plugin {}", workspace.toolchain, kMethod,
                       static_cast<int>(found), fs::exists(plugin));
  };
  const std::string known = fs::exists(stamp) ? readFile(stamp) : "";
  for (const Detail found : {Detail::declarations, Detail::jointCompiling, Detail::modules}) {
    if (known == stampFor(found)) return found;
  }
  const Detail found = findDetail(workspace, plugin);
  writeFile(stamp, stampFor(found));
  if (found == Detail::modules) {
    note(
        fmt::format("This version of Benchwarmer cannot tell declarations apart in the profiles of "
                    "{}, so it keeps only each module's total.",
                    workspace.toolchain));
  }
  return found;
}

}  // namespace benchwarmer
