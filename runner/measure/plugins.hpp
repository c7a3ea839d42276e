#pragma once

#include <string_view>

#include "runner/measure/lean_call.hpp"

namespace benchwarmer {

// Compiles `source`, a Lean module called `name`, with the Lean of `call`, and returns the file for
// `--plugin`. It is kept in the call's build folder, so each source is compiled once for each Lean.
// Throws std::runtime_error, quoting the compiler, if that Lean cannot build it; a failure is not
// kept. Any number of threads and processes may call this at once.
fs::path buildPlugin(const LeanCall& call, std::string_view name, std::string_view source);

}  // namespace benchwarmer
