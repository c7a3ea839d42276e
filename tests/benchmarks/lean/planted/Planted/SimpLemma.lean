-- expect: Planted.SimpLemma
def halve (n : Nat) : Nat := n / 2

theorem halve_small (n : Nat) (_ : n + 1 < 3 ∧ n * 1 = 0) : halve n = 0 := by -- planted: @[simp] theorem halve_small (n : Nat) (_ : n + 1 < 3 ∧ n * 1 = 0) : halve n = 0 := by
  simp_all [halve]
