-- expect: checkScore
-- module Library
import Lean.Meta.Tactic.Simp
def score (n : Nat) : Nat := 2 * n + 1
-- planted: simproc checkScore (score _) := fun e => do discard <| (List.range 4000).mapM fun n => Lean.Meta.inferType (.app e.appFn! (Lean.mkNatLit n)); return .continue
-- module Users
theorem first (a b : Nat) : score a + score b + 0 = score a + score b := by simp
theorem second (a : Nat) : score (a + 2) * 1 = score (a + 2) := by simp
theorem third (a : Nat) : [score a, score 7].length = 2 ∧ score a ≤ score a := by simp
