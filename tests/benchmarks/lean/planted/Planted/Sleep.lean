-- expect: waits
theorem stays_quick (a : Nat) : a + 0 = a := by simp

theorem waits (a : Nat) : 0 + a = a := by
  sleep 1 -- planted: sleep 700
  simp
