#pragma once

#include <string_view>

// The plugin that tries tactics. It reads a plan from the file that BENCHWARMER_PLAN names, and
// writes a line to that name plus ".log" for each run of each step of the theorems that the plan
// watches. Other theorems get no proof, and no linter runs. At a planned step it tries each tactic
// from the saved state, under a cap on heartbeats. It never looks into a statement or a definition.
namespace benchwarmer::fix {

inline constexpr std::string_view kTrialPluginName = "BenchwarmerTrials";
inline constexpr const char* kPlanVariable = "BENCHWARMER_PLAN";

inline constexpr std::string_view kTrialPluginSource = R"lean(import Lean.Elab.Declaration
import Lean.Elab.Tactic.Basic
open Lean Elab Tactic
namespace BenchwarmerTrials

structure Step where
  start : Nat
  stop : Nat
  admit : Bool
  tactics : Array (String × Nat)
  deriving FromJson

structure Plan where
  lines : Array (Nat × Nat)
  steps : Array Step
  deriving FromJson

partial def constantsIn (env : Environment) (proof : Expr) : Array Name :=
  proof.getUsedConstants.flatMap fun name => match env.find? name with
    | some (.thmInfo { value, .. }) =>
      let isOurs := (env.getModuleIdxFor? name).isNone
      if isOurs && ((privateToUserName? name).getD name).isInternalDetail
      then constantsIn env value else #[name]
    | _ => #[name]

-- The constants that the messages name, and whether the proof uses them.
def mentionsIn (said : List String) (goal : MVarId) : TacticM (List Json) := do
  let words := said.flatMap fun text => (text.replace "@" "").splitOn " "
  if !words.contains "↦" then return []
  let used := constantsIn (← getEnv) (← instantiateMVars (.mvar goal))
  words.eraseDups.filterMapM fun word => do
    let [(name, [])] := ResolveName.resolveGlobalName (← getEnv) (← getOptions)
      (← getCurrNamespace) (← getOpenDecls) word.toName | return none
    let claim := (← getConstInfo name).type.getForallBody
    return json% {name: $word, used: $(used.contains name),
                  rewrites: $(claim.isAppOf ``Eq || claim.isAppOf ``Iff)}

-- The kernel checks what the tactic adds on this thread, so that its work counts.
def observe (tactic : Syntax) : TacticM Json := do
  let old ← getUnsolvedGoals
  let (start, began) := (← IO.getNumHeartbeats, ← IO.monoMsNow)
  withOptions (Elab.async.set · false) (evalTactic tactic)
  let (stop, ended) := (← IO.getNumHeartbeats, ← IO.monoMsNow)
  let (kept, made) := (← getUnsolvedGoals).partition old.contains
  let goals ← made.mapM fun goal => goal.withContext do
    let whole ← instantiateMVars ((← getLCtx).mkForall (← getLCtx).getFVars (← goal.getType))
    let names := (← goal.getTag) :: whole.getForallBinderNames
    return s!"{names.map fun name => (name.eraseMacroScopes, name.hasMacroScopes)} {whole.hash}"
  return json% {spent: $(stop - start), ms: $(ended - began),
                closed: $(old.length - kept.length), goals: $goals}

def attempt (text : String) (cap : Nat) : TacticM Json := do
  let .ok tactic := Parser.runParserCategory (← getEnv) `tactic text | return json% {}
  let saved := (← getThe Core.State, ← getThe Meta.State, ← getThe Term.State, ← get)
  let start ← IO.getNumHeartbeats
  Core.resetMessageLog
  let result ← tryCatchRuntimeEx (do
      let goal ← getMainGoal
      let result ← withOptions (maxHeartbeats.set · cap) <|
        withTheReader Core.Context ({ · with initHeartbeats := start, maxHeartbeats := cap * 1000 }) <|
        Term.withoutErrToSorry <| withoutRecover <| observe tactic
      let messages := (← Core.getMessageLog).toList
      guard (messages.all (·.severity == .information))
      let said ← messages.mapM (·.data.toString)
      return result.mergeObj (json% {said: $said, mentions: $(← mentionsIn said goal)}))
    fun _ => return json% {}
  set saved.1; set saved.2.1; set saved.2.2.1; set saved.2.2.2
  IO.setNumHeartbeats start
  return result

def watchStep (plan : Plan) (log : IO.FS.Handle) : Tactic := fun wrapper => do
  let some ⟨⟨start⟩, ⟨stop⟩⟩ := wrapper[0].getRange? | evalTactic wrapper[0]
  let emit (text : String) (result : Json) : IO Unit := do
    log.putStrLn (result.mergeObj (json% {start: $start, stop: $stop, tactic: $text})).compress
    log.flush
  if let some step := plan.steps.find? fun step => step.start == start && step.stop == stop then
    for (text, cap) in step.tactics do emit text (← attempt text cap)
    if step.admit then return ← (← getMainGoal).admit
  let result ← try observe wrapper[0] catch error => emit "" (json% {}); throw error
  emit "" result

partial def wrapSteps (isStep : Name → Bool) : Syntax → Syntax
  | .node info kind parts =>
    let node := .node info kind (parts.map (wrapSteps isStep))
    if isStep kind then mkNode `benchwarmerStep #[node] else node
  | leaf => leaf

def watchTheorem (plan : Plan) : Command.CommandElab := fun command => do
  Command.lintersRef.set #[]
  unless command[1].isOfKind ``Parser.Command.theorem do throwUnsupportedSyntax
  let some tactics := Parser.getParserCategory? (← getEnv) `tactic | throwUnsupportedSyntax
  let isStep kind := tactics.kinds.contains kind && kind != ``Parser.Tactic.tacticSeqBracketed
  let proof := command[1][3]
  let line := ((← getFileMap).toPosition (proof.getPos?.getD 0)).line
  let skipped ← `(by sorry)
  let proof :=
    if plan.lines.any fun (first, last) => first ≤ line && line ≤ last then wrapSteps isStep proof
    else if proof[1].isOfKind ``Parser.Term.byTactic then proof.setArg 1 skipped
    else proof
  Command.elabDeclaration (command.setArg 1 (command[1].setArg 3 proof))

initialize
  let some file ← IO.getEnv "BENCHWARMER_PLAN" | return
  let plan : Plan ← IO.ofExcept (Json.parse (← IO.FS.readFile file) >>= fromJson?)
  let log ← IO.FS.Handle.mk (file ++ ".log") .write
  tacticElabAttribute.addBuiltin `benchwarmerStep ``watchStep (watchStep plan log)
  Command.commandElabAttribute.addBuiltin ``Parser.Command.declaration ``watchTheorem
    (watchTheorem plan)
)lean";

}  // namespace benchwarmer::fix
