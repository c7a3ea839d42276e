-- expect: Planted.SimpLemma
theorem rarely_applies (xs : List Nat) (_ : xs.sum = 7 ∧ xs.reverse = []) : xs.dropLast.length = 0 := by -- planted: @[simp] theorem rarely_applies (xs : List Nat) (_ : xs.sum = 7 ∧ xs.reverse = []) : xs.dropLast.length = 0 := by
  simp_all
