#include "runner/measure/helpers.hpp"

#include "analysis/lean/source.hpp"
#include "analysis/support/error.hpp"

namespace benchwarmer {
namespace {

constexpr const char* kUsesExtension = ".uses";

}  // namespace

void saveUses(const fs::path& olean, const lean::Uses& uses) {
  writeFile(fs::path(olean).replace_extension(kUsesExtension), lean::writeUses(uses));
}

void findHelpers(Run& run, const fs::path& library) {
  if (run.detail == Detail::modules) {
    for (Module& module : run.modules) {
      module.declarations = {};
      module.linterHeartbeats.clear();
    }
    return;
  }
  lean::findHelpers(run, [&](const Module& module) {
    const fs::path file = library / (lean::relativePathOf(module.name) + kUsesExtension);
    try {
      return module.heartbeats && fs::exists(file) ? lean::readUses(readFile(file)) : lean::Uses();
    } catch (const InputError&) {
      return lean::Uses();
    }
  });
}

}  // namespace benchwarmer
