-- expect: lengthLinter
-- module Library
import Lean.Elab.Command
def lengthLinter : Lean.Elab.Command.Linter where
  run stx := do
    let texts := (List.range 1).map fun n => toString n ++ toString stx -- planted: let texts := (List.range 60).map fun n => toString n ++ toString (stx.setKind (.num `copy n))
    if texts.any (·.isEmpty) then Lean.logWarning "an empty command"
initialize Lean.Elab.Command.addLinter lengthLinter
-- module Users
theorem first (a b : Nat) : Nat.succ a + Nat.succ b + 0 = Nat.succ a + Nat.succ b := by simp
theorem second (a : Nat) : Nat.succ (a + 2) * 1 = Nat.succ (a + 2) := by simp
theorem third (a : Nat) : [Nat.succ a, Nat.succ 7].length = 2 ∧ Nat.succ a ≤ Nat.succ a := by simp
