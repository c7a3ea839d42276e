#pragma once

#include "runner/measure/lean_call.hpp"

namespace benchwarmer {

// Makes Lake's call under the profiler and writes a draft record. Lake sees the output and the exit
// code of a plain call. The call's .olean file lies within `library`.
int measureModule(const LeanCall& call, const fs::path& library, const fs::path& repository);

}  // namespace benchwarmer
