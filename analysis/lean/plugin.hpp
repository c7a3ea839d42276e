#pragma once

#include <string_view>

// Lean's tasks that compile a definition do not say which. Its own `trace.Compiler` does, but can
// nearly double a module's time. So this plugin, built by the project's toolchain, adds one node to
// each such task. It also spares the profile the pretty printer for the names of linters, which
// come up again for every command. It uses Lean's internals, and a toolchain that cannot build it
// does without.
namespace benchwarmer::lean {

inline constexpr std::string_view kPluginName = "Benchwarmer";

inline constexpr std::string_view kPluginSource = R"(import Lean.Elab.Command
open Lean
initialize compileDeclsRef.modify fun compile names options =>
  withTraceNode `Elab.async (fun _ => return m!"compiling: {names}") (compile names options)
initialize ppFnsRef.modify fun print => { print with
  ppConstNameWithInfos := fun context name => do
    if (← Elab.Command.lintersRef.get).any (·.name == name) then
      return { fmt := format name, infos := {} }
    print.ppConstNameWithInfos context name }
)";

}  // namespace benchwarmer::lean
