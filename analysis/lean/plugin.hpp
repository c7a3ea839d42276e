#pragma once

#include <string_view>

// Lean's tasks that compile a definition do not say which. Its own `trace.Compiler` does, but can
// nearly double a module's time. So this plugin, built by the project's toolchain, adds one node to
// each such task. It uses Lean's internals, and a toolchain that cannot build it does without.
namespace benchwarmer::lean {

inline constexpr std::string_view kPluginName = "NameCompilations";

inline constexpr std::string_view kPluginSource = R"(import Lean.CoreM
open Lean
initialize compileDeclsRef.modify fun compile names options =>
  withTraceNode `Elab.async (fun _ => return m!"compiling: {names}") (compile names options)
)";

}  // namespace benchwarmer::lean
