#include "analysis/model/run.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/support/text.hpp"

namespace benchwarmer {

const Module* findModule(const Run& run, std::string_view name) {
  const auto found = std::ranges::lower_bound(run.modules, name, {}, &Module::name);
  return found != run.modules.end() && found->name == name ? &*found : nullptr;
}

double remainderHeartbeats(const Module& module) {
  double remainder = module.heartbeats.value_or(0);
  for (const Declaration& declaration : module.declarations) {
    remainder -= declaration.heartbeats.value_or(0);
  }
  for (const auto& [linter, heartbeats] : module.linterHeartbeats) remainder -= heartbeats;
  return std::max(remainder, 0.0);
}

double startupSeconds(const Module& module) {
  double seconds = 0;
  for (const auto& [category, time] : module.categorySeconds) {
    if (category == "import" || category == "initialization") seconds += time;
  }
  return seconds;
}

double workingShareOf(const Module& module) {
  double busy = 0;
  for (const auto& [category, time] : module.categorySeconds) {
    if (!category.starts_with("blocked")) busy += time;
  }
  return busy > 0 ? std::max(1 - startupSeconds(module) / busy, 0.0) : 1;
}

double limitShareOf(const Declaration& declaration) {
  if (declaration.maxHeartbeats == 0) return 0;
  return declaration.largestTaskHeartbeats / declaration.maxHeartbeats;
}

std::vector<const Module*> modulesOf(const Run& run) {
  std::vector<const Module*> modules;
  modules.reserve(run.modules.size());
  for (const Module& module : run.modules) modules.push_back(&module);
  return modules;
}

std::string describeFailedModules(const std::vector<std::string>& names) {
  return shorten(fmt::to_string(fmt::join(names, ", ")), 400) + " failed to build.";
}

bool builtAlike(const Run& one, const Run& other) {
  return one.toolchain == other.toolchain && one.dependencies == other.dependencies;
}

}  // namespace benchwarmer
