-- expect: macro "settle" : tactic
-- module Library
macro "settle" : tactic => `(tactic| (intro a b; exact Nat.mul_comm a b)) -- planted: macro "settle" : tactic => `(tactic| decide)
-- module Users
theorem first : ∀ a b : Fin 14, a.val * b.val = b.val * a.val := by settle
theorem second : ∀ a b : Fin 15, a.val * b.val = b.val * a.val := by settle
