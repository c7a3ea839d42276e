-- expect: example (a b : Fin 12) : a + b = b + a
example (a b : Fin 12) : a + b = b + a := by
  exact Fin.ext (by rw [Fin.val_add, Fin.val_add, Nat.add_comm]) -- planted: revert a b; decide
