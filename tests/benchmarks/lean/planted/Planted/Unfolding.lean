-- expect: same_sum
theorem same_sum : (List.range 60).foldl (· + ·) 0 = (List.range 60).foldl (· + ·) 0 + 0 := by
  rw [Nat.add_zero] -- planted: simp [List.range, List.range.loop]
