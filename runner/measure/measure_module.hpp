#pragma once

#include "runner/measure/lean_call.hpp"
#include "runner/measure/records.hpp"

namespace benchwarmer {

struct ModulePlace {
  fs::path olean;  // Where Lake expects it, within `library`. The call may write elsewhere.
  fs::path library;
  fs::path repository;
};

// What the source alone tells of the module that the call compiles.
Module outlineOf(const LeanCall& call, const ModulePlace& place);

struct BuiltModule {
  Record record;
  ProcessResult result;  // The output and the exit code of a plain call.
};

// Makes Lake's call under the profiler. Safe from any thread.
BuiltModule measureModule(const LeanCall& call, const ModulePlace& place);

}  // namespace benchwarmer
