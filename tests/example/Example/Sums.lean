/-! Sums of the first numbers. -/

def sumTo : Nat → Nat
  | 0 => 0
  | n + 1 => sumTo n + (n + 1)

theorem le_sumTo (n : Nat) : n ≤ sumTo n := by
  cases n <;> simp [sumTo]

theorem sumTo_add_comm : ∀ a b : Fin 24, sumTo (a + b) = sumTo (b + a) := by
  intro a b; rw [Nat.add_comm]
