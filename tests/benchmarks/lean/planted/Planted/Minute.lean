-- expect: waits_long
theorem waits_long (a : Nat) : 0 + a = a := by
  sleep 60000 -- planted: sleep 90000
  simp
