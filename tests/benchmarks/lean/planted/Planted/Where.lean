-- expect: outer
theorem outer (a b c d : Nat) : a + b + c + d = a + b + (c + d) := inner
where
  inner : a + b + c + d = a + b + (c + d) := by
    exact Nat.add_assoc _ _ _ -- planted: cases a <;> cases b <;> cases c <;> cases d <;> omega
