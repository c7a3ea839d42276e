#include "analysis/lean/closer_look.hpp"

namespace benchwarmer::lean {
namespace {

// An elaborator is replaced and not added to, since Lean tries the next whenever one fails.
constexpr std::string_view kPluginPreamble = R"lean(import Lean.Elab.Command
import Lean.Elab.Tactic.Basic
open Lean Elab
namespace Benchwarmer

def wrap (table : KeyedDeclsAttribute γ) (change : Name → γ → γ) : IO Unit :=
  table.tableRef.modify fun all => all.fold (init := all) fun all kind entries =>
    all.insert kind (entries.map fun entry => { entry with value := change kind entry.value })

def setting (name : String) : IO (List String) :=
  return ((← IO.getEnv s!"BENCHWARMER_{name}").getD "").splitOn "\n"

def linesIn (name : String) : IO (List Nat) := return (← setting name).filterMap (·.toNat?)

def within (stx : Syntax) (lines : List Nat) : Command.CommandElabM (List Nat) := do
  let some ⟨start, stop⟩ := stx.getRange? | return []
  let lineOf := ((← getFileMap).toPosition · |>.line)
  let (first, last) := (lineOf start, lineOf stop)
  return lines.filter fun line => first ≤ line && line ≤ last
)lean";

constexpr std::string_view kStepsPlugin = R"lean(
def now (inHeartbeats : Bool) : BaseIO Float := do
  if inHeartbeats then return (← IO.getNumHeartbeats).toFloat
  return (← IO.monoNanosNow).toFloat / 1e9

def withModule (env : Environment) (name : Name) : Format :=
  let home := (env.getModuleIdxFor? name).map (env.header.modules[·.toNat]!.module)
  f!"{name} @ {home.getD env.mainModule}"

def searchCost : MessageData → Option Float
  | .withContext _ inner => searchCost inner
  | .trace data .. => guard (data.cls == `Meta.synthInstance) *> some (data.stopTime - data.startTime)
  | _ => none

-- Instance searches are too many to export, so only their sum is kept.
def record (stx : Syntax) (word : String) (goal : Name) (act : MetaM α) : MetaM α := do
  let inHeartbeats := trace.profiler.useHeartbeats.get (← getOptions)
  let least := (if inHeartbeats then 1e3 else 2e-4) * (if word == "term" then 10 else 1)
  let outer ← getTraces
  modifyTraces fun _ => {}
  let startTime ← now inHeartbeats
  try act finally
    let stopTime ← now inHeartbeats
    let inner := (← getTraces).toArray
    let kept := inner.filter (searchCost ·.msg |>.isNone)
    match guard (stopTime - startTime ≥ least) *> (stx.getRange? <|> (← getRef).getRange?) with
    | none => modifyTraces fun _ => kept.foldl (·.push ·) outer
    | some ⟨start, stop⟩ =>
      let search := inner.foldl (fun sum node => sum + (searchCost node.msg).getD 0) 0
      let text := s!"{word} at line {((← getFileMap).toPosition start).line} | {start.byteIdx} \
        {stop.byteIdx} {search / (stopTime - startTime)} {goal.eraseMacroScopes}"
      modifyTraces fun _ =>
        outer.push ⟨stx, .trace { cls := `Step, startTime, stopTime } text (kept.map (·.msg))⟩

def logCounts : MetaM Unit := do
  let diag ← modifyGet fun state => (state.diag, { state with diag := {} })
  let env ← getEnv
  for (title, counts) in [("unfolded", diag.unfoldCounter), ("used instances", diag.instanceCounter)] do
    unless counts.isEmpty do
      logInfo <| .ofFormat <| counts.foldl (init := f!"[diag] {title}") fun text name count =>
        f!"{text}\n[diag] {withModule env name} ↦ {count}"

def step (stx : Syntax) (word : String) (goal : Name) (act : MetaM α) : MetaM α := do
  let search := `trace.Meta.synthInstance
  if (← getOptions).contains search then return ← record stx word goal act
  let traced (options : Options) := [`apply, `instances, `tryResolve, `answer, `resume].foldl
    (fun options inner => options.setBool (search ++ inner) false) (options.setBool search true)
  try withOptions traced (record stx word goal act) finally logCounts

def steps (sequence : Syntax) : Tactic.TacticM Unit := Term.withoutTacticIncrementality true do
  for tactic in sequence.getSepArgs do
    let word := (tactic.find? (·.isAtom)).elim "tactic" (·.getAtomVal)
    let goal ← (← Tactic.getUnsolvedGoals).head?.mapM (·.getTag)
    Meta.mapMetaM (step tactic word (goal.getD .anonymous)) (Tactic.evalTactic tactic)

initialize
  wrap Tactic.tacticElabAttribute fun
    | ``Parser.Tactic.tacticSeq1Indented, _, stx => steps stx[0]
    | ``Parser.Tactic.tacticSeqBracketed, _, stx => Tactic.closeUsingOrAdmit (steps stx[1])
    | _, elaborate, stx => elaborate stx
  wrap Term.termElabAttribute fun _ elaborate stx type =>
    Meta.mapMetaM (step stx "term" .anonymous) (elaborate stx type)
  if (← IO.getEnv "BENCHWARMER_SKIP").isSome then
    let skipped ← linesIn "SKIP"
    wrap Command.commandElabAttribute fun kind elaborate stx => do
      Command.lintersRef.set #[]
      if kind != ``Parser.Command.declaration || (← within stx skipped).isEmpty then elaborate stx
      else Command.withScope (fun scope => { scope with
        opts := (scope.opts.setBool `debug.proofAsSorry true).setBool `warn.sorry false }) (elaborate stx)
  ppFnsRef.modify fun print => { print with
    ppConstNameWithInfos := fun context name => return withModule context.env name
    ppExprWithInfos := fun context term => return withModule context.env term.getAppFn.constName }
)lean";

constexpr std::string_view kScalesPlugin = R"lean(
open Command

def weigh (trial : String) (act : CommandElabM Unit) : CommandElabM String := do
  let saved ← get
  try withReader ({ · with snap? := none }) do
    modifyScope fun scope => { scope with
      opts := (scope.opts.setBool `Elab.async false).setBool `debug.proofAsSorry false }
    unless trial.isEmpty do
      elabCommand (← ofExcept (Parser.runParserCategory (← getEnv) `command trial))
    let start ← IO.getNumHeartbeats
    act
    let used := (← IO.getNumHeartbeats) - start
    return if (← get).messages.hasErrors then "failed" else toString used
  catch _ => return "failed"
  finally set saved

initialize
  let lines ← linesIn "LINES"
  let trials ← setting "TRIALS"
  let file ← IO.FS.Handle.mk (← setting "WEIGHTS").head! .write
  wrap commandElabAttribute fun _ elaborate stx => do
    lintersRef.set #[]
    if (← getOptions).getBool `debug.proofAsSorry then
      for line in ← within stx lines do
        for trial in trials do
          file.putStrLn s!"{line} {← weigh trial (elaborate stx)} {trial}"
          file.flush
    elaborate stx
  -- A build compiles on another thread, outside the declaration's limit.
  compileDeclsRef.modify fun compile names options => do
    let start ← IO.getNumHeartbeats
    compile names options
    IO.setNumHeartbeats start
)lean";

}  // namespace

std::string stepsPluginSource() {
  return std::string(kPluginPreamble).append(kStepsPlugin);
}

std::string scalesPluginSource() {
  return std::string(kPluginPreamble).append(kScalesPlugin);
}

}  // namespace benchwarmer::lean
