-- expect: tries_too_much
theorem tries_too_much (a b : Nat) : a * b = b * a := by
  exact Nat.mul_comm a b -- planted: first | (induction a <;> induction b <;> simp [Nat.mul_add, Nat.add_mul] <;> omega) | exact Nat.mul_comm a b
