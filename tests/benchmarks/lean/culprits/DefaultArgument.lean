-- expect: pick
-- module Library
def pick (n : Nat) (_ : ∀ a b : Fin n, a.val + b = b + a := by intros; apply Nat.add_comm) := n -- planted: def pick (n : Nat) (_ : ∀ a b : Fin n, a.val + b = b + a := by decide) := n
-- module Users
theorem first : pick 15 ≥ 0 := Nat.zero_le _
