#pragma once

#include <string_view>

// The plugin that reads built modules. It takes a request from the file that BENCHWARMER_SURVEY
// names, prints a line for each module that the requested ones load, imports first, and ends Lean.
// It stands apart from the trial plugin, which leans far more on Lean's internals.
namespace benchwarmer::fix {

inline constexpr std::string_view kSurveyPluginName = "BenchwarmerSurvey";
inline constexpr const char* kSurveyVariable = "BENCHWARMER_SURVEY";

inline constexpr std::string_view kSurveyPluginSource = R"lean(import Lean.Data.Json
import Lean.ReservedNameAction
import Lean.Util.FoldConsts
open Lean
namespace BenchwarmerSurvey

structure Request where
  modules : Array String
  detailed : Array String
  axioms : Bool
  deriving FromJson

def isAuxiliary (name : Name) : Bool := go ((privateToUserName? name).getD name)
where go
  | name@(.str parent _) => name.isInternalDetail || go parent
  | name => !name.isAnonymous

-- Of a constant's type and value, and of the auxiliary constants in them, but of no proof.
partial def shapeOf (env : Environment) (info : ConstantInfo) (depth := 8) : UInt64 :=
  let value := if info matches .thmInfo _ then none else info.value? (allowOpaque := true)
  let parts := #[info.type] ++ value.toArray
  let hidden := (parts.flatMap (·.getUsedConstants)).filter fun name => depth > 0 &&
    name != info.name && isAuxiliary name && env.getModuleIdxFor? name == env.getModuleIdxFor? info.name
  hash (parts.map hash ++ (hidden.filterMap env.find?).map (shapeOf env · (depth - 1)))

partial def axiomsOf (env : Environment) (name : Name) : StateM (Std.HashMap Name NameSet) NameSet := do
  if let some known := (← get)[name]? then return known
  modify (·.insert name {})
  let some info := env.find? name | return {}
  let own : NameSet := if info matches .axiomInfo _ then NameSet.empty.insert name else {}
  let all ← info.getUsedConstantsAsSet.foldlM (fun all used => (all ++ ·) <$> axiomsOf env used) own
  modify (·.insert name all)
  return all

unsafe def describe (request : Request) (env : Environment) (name : Name) (data : ModuleData) :
    StateM (Std.HashMap Name NameSet) Json := do
  let header := json% {module: $name, imports: $(data.imports)}
  unless request.modules.contains name.toString do return header
  let own := data.constNames.foldl NameSet.insert {}
  let homeOf used := if own.contains used then some name
    else (env.getModuleIdxFor? used).map (env.header.moduleNames[·.toNat]!)
  let mut needs : NameSet := {}
  let mut constants := #[]
  -- Lean records there whose macros and tactics a module ran. Each entry starts with a module's name.
  for (extension, entries) in data.entries do
    if extension.toString.endsWith ".extraModUses" then
      for entry in entries do needs := needs.insert (unsafeCast entry : Name × Unit).1
  for info in data.constants do
    let used := info.getUsedConstantsAsSet.toList
    needs := (used.filterMap homeOf).foldl (·.insert ·) needs
    unless request.detailed.contains name.toString do continue
    let near := used.filter fun used => (homeOf used).any fun home =>
      home == name || data.imports.any (·.module == home)
    let axioms ← if request.axioms then axiomsOf env info.name else pure {}
    let written := !isAuxiliary info.name && !isReservedName env info.name
    constants := constants.push (json% {name: $(info.name), written: $written, uses: $near,
      shape: $(toString (shapeOf env info)), axioms: $(axioms.toList)})
  return header.mergeObj (json% {needs: $(needs.toList), constants: $constants})

unsafe def survey (request : Request) : IO Unit := do
  let count := request.modules.size
  match ← (importModules (request.modules.map ({ module := ·.toName })) {}).toBaseIO with
  | .ok env =>
    let mut known := {}
    for name in env.header.moduleNames, data in env.header.moduleData do
      let (line, more) := (describe request env name data).run known
      known := more
      IO.println line.compress
  | .error error =>
    -- Two modules may declare the same name, such as `main`.
    if count < 2 then throw error
    survey { request with modules := request.modules.extract 0 (count / 2) }
    survey { request with modules := request.modules.extract (count / 2) count }

initialize
  let some file ← IO.getEnv "BENCHWARMER_SURVEY" | return
  unsafe survey (← IO.ofExcept (Json.parse (← IO.FS.readFile file) >>= fromJson?))
  IO.Process.exit 0
)lean";

}  // namespace benchwarmer::fix
