#include "runner/measure/helpers.hpp"

#include "analysis/lean/source.hpp"
#include "analysis/support/error.hpp"

namespace benchwarmer {
namespace {

constexpr const char* kUsesExtension = ".uses";

void keepOnlyModuleTotals(Run& run) {
  for (Module& module : run.modules) {
    module.declarations = {};
    module.linterHeartbeats.clear();
  }
}

}  // namespace

void saveUses(const fs::path& olean, const lean::Uses& uses) {
  writeFile(fs::path(olean).replace_extension(kUsesExtension), lean::writeUses(uses));
}

lean::Uses savedUsesOf(const fs::path& library, const std::string& module) try {
  const fs::path file = library / (lean::relativePathOf(module) + kUsesExtension);
  return fs::exists(file) ? lean::readUses(readFile(file)) : lean::Uses();
} catch (const InputError&) {
  return {};
}

void findHelpers(Run& run, const fs::path& library) {
  if (run.detail == Detail::modules) return keepOnlyModuleTotals(run);
  lean::findHelpers(run, [&](const Module& module) {
    return module.heartbeats ? savedUsesOf(library, module.name) : lean::Uses();
  });
}

}  // namespace benchwarmer
