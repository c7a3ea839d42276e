#pragma once

#include "analysis/lean/uses.hpp"
#include "storage/system/files.hpp"

// What each module uses of the project lies beside its .olean file. Whether a declaration is only a
// helper depends on every module, so that is worked out anew for each run.
namespace benchwarmer {

void saveUses(const fs::path& olean, const lean::Uses& uses);
// Empty if there are none, or the file is damaged.
lean::Uses savedUsesOf(const fs::path& library, const std::string& module);

// For a normalised run. Where its `detail` is that of modules, it drops all that is finer instead.
void findHelpers(Run& run, const fs::path& library);

}  // namespace benchwarmer
