-- expect: uses_macro
macro "finish_off" : tactic => `(tactic| exact Nat.le_add_right _ _) -- planted: macro "finish_off" : tactic => `(tactic| ((iterate 16 (have : ∀ x y : Nat, x < y → x + 1 ≤ y := by omega)); omega))

theorem uses_macro (a b : Nat) : a ≤ a + b := by finish_off
